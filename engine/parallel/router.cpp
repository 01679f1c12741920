#include "engine/parallel/router.h"

#include <algorithm>
#include <utility>

#include "engine/data/hash.h"

namespace reweave::engine {
namespace {

std::uint32_t thread_of_range(const Datum& key, const Exchange& exchange, std::uint32_t consumers) {
  const std::size_t range = range_of(key, exchange.boundaries, exchange.keys.front().collation);
  return static_cast<std::uint32_t>(range * consumers / (exchange.boundaries.size() + 1));
}

}  // namespace

template <typename ConsumerOf>
void Router::deal(std::uint32_t rows, ConsumerOf consumer_of) {
  stride_ = rows;
  if (rows_.size() < std::size_t{rows} * consumers_) rows_.resize(std::size_t{rows} * consumers_);
  destinations_.resize(rows);
  std::uint8_t* const destinations = destinations_.data();
  for (std::uint32_t row = 0; row < rows; ++row) destinations[row] = static_cast<std::uint8_t>(consumer_of(row));

  // Among few consumers each row would wait for the last one's count to be stored, so a pass for each is quicker.
  constexpr std::uint32_t few_consumers = 4;
  std::uint32_t* const dealt = rows_.data();
  if (consumers_ > few_consumers) {
    std::fill_n(counts_.begin(), consumers_, 0);
    for (std::uint32_t row = 0; row < rows; ++row)
      dealt[std::size_t{destinations[row]} * rows + counts_[destinations[row]]++] = row;
    return;
  }
  for (std::uint32_t consumer = 0; consumer < consumers_; ++consumer) {
    std::uint32_t* const own = dealt + std::size_t{consumer} * rows;
    std::size_t count = 0;
#pragma GCC unroll 4
    for (std::uint32_t row = 0; row < rows; ++row) {
      own[count] = row;
      count += destinations[row] == consumer ? 1 : 0;
    }
    counts_[consumer] = static_cast<std::uint32_t>(count);
  }
}

void Router::route(const Batch& batch) {
  const std::uint32_t consumers = consumers_;
  if (exchange_.routing == Routing::hash) {
    hashes_.resize(batch.rows);
    hash_rows(batch, exchange_.keys, hashes_.data());
    deal(batch.rows,
         [hashes = hashes_.data(), consumers](std::uint32_t row) { return thread_of_hash(hashes[row], consumers); });
  } else if (exchange_.routing == Routing::range) {
    const Vector& keys = batch.columns[exchange_.keys.front().column];
    deal(batch.rows, [&](std::uint32_t row) { return thread_of_range(keys.at(row), exchange_, consumers); });
  } else {
    deal(batch.rows, [&](std::uint32_t /*row*/) {
      return std::exchange(next_in_turn_, next_in_turn_ + 1 == consumers ? 0 : next_in_turn_ + 1);
    });
  }
}

}  // namespace reweave::engine
