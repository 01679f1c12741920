#include "engine/operators/bitmap.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/data/simd.h"
#include "engine/operators/table/equality.h"

namespace reweave::engine {
namespace {

constexpr std::uint64_t bloom_bits_per_key = 16;

std::uint64_t distance_from(std::int64_t lowest, std::int64_t value) {
  return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(lowest);
}

std::uint64_t bloom_word(std::uint64_t hash, std::uint64_t words) { return ((hash >> 32) * words) >> 32; }

std::uint64_t bloom_bits(std::uint64_t hash) {
  constexpr std::uint64_t one = 1;
  return one << (hash & 63) | one << (hash >> 6 & 63) | one << (hash >> 12 & 63);
}

/// Keeps those of `rows`, or else of the first `count`, for which `passes(position, row)` holds.
template <typename Passes>
std::uint32_t keep_rows_if(std::optional<Selection> rows, std::uint32_t count, std::uint32_t* kept, Passes passes) {
  const auto keep = [=](std::size_t end, auto row_at) {
    return vectorised([=] {
      std::size_t size = 0;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < end; ++i) {
        const std::size_t row = row_at(i);
        kept[size] = static_cast<std::uint32_t>(row);
        size += passes(i, row);
      }
      return static_cast<std::uint32_t>(size);
    });
  };
  if (!rows) return keep(count, [](std::size_t i) { return i; });
  return keep(rows->size(), [from = rows->data()](std::size_t i) { return from[i]; });
}

}  // namespace

Bitmap::Bitmap(std::vector<Batch> keys, std::vector<Column> columns, std::uint64_t spare_bytes)
    : keys_(std::move(keys)), columns_(std::move(columns)), spare_bytes_(spare_bytes) {
  std::erase_if(keys_, [](const Batch& batch) { return batch.rows == 0; });
  if (keys_.empty()) form_ = Form::nothing;
  if (keys_.empty() || columns_.empty()) return;

  form_ = Form::some;
  std::uint64_t rows = 0;
  for (const Batch& batch : keys_) rows += batch.rows;
  for (std::size_t column = 0; column < columns_.size(); ++column) extents_.push_back(measure(column, rows));
  if (columns_.size() == 1 && !extents_[0].bits.empty()) return;
  bloom_.resize(rows * bloom_bits_per_key / 64 + 1);
  for (const Batch& batch : keys_) set_bloom_bits(batch);
}

Bitmap::Extent Bitmap::measure(std::size_t column, std::uint64_t rows) const {
  if (keys_[0].columns[column].type() != Type::integer) return {.range = {.lowest = INT64_MIN, .highest = INT64_MAX}};
  Extent extent;
  for (const Batch& batch : keys_) {
    extent.range.take_in(batch.columns[column]);
    extent.passes_null = extent.passes_null || (columns_[column].nulls_match && holds_null(batch.columns[column]));
  }
  const std::uint64_t span = extent.range.span();
  if (span / 8 >= std::max(4 * rows, spare_bytes_) / columns_.size()) return extent;

  extent.bits.resize((span + 1) / 64 + 1);
  for (const Batch& batch : keys_) {
    const Vector& values = batch.columns[column];
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (values.is_null(row)) continue;
      const std::uint64_t bit = distance_from(extent.range.lowest, values.values<std::int64_t>()[row]);
      extent.bits[bit / 64] |= std::uint64_t{1} << (bit % 64);
    }
  }
  // Before a Bloom filter, bits that pass most of their range cost more than they save.
  const auto is_mostly_set = [&] {
    return 2 * std::transform_reduce(extent.bits.begin(), extent.bits.end(), std::uint64_t{0}, std::plus(),
                                     std::popcount<std::uint64_t>) >
           span;
  };
  if (columns_.size() > 1 && is_mostly_set()) extent.bits.clear();
  return extent;
}

void Bitmap::set_bloom_bits(const Batch& keys) {
  constexpr std::uint32_t step = 1024;
  std::vector<std::uint64_t> hashes;
  for (std::uint32_t first = 0; first < keys.rows; first += step) {
    hashes.resize(std::min(step, keys.rows - first));
    hash(keys.slice(first, static_cast<std::uint32_t>(hashes.size())).columns, hashes.data());
    for (const std::uint64_t hash : hashes) bloom_[bloom_word(hash, bloom_.size())] |= bloom_bits(hash);
  }
}

void Bitmap::hash(std::span<const Vector> keys, std::uint64_t* hashes) const {
  hash_column(keys[0], columns_[0].collation, hashes);
  for (std::size_t i = 1; i < keys.size(); ++i) mix_in_column(keys[i], columns_[i].collation, hashes);
}

std::shared_ptr<const Bitmap> Bitmap::unite(std::span<const std::shared_ptr<const Bitmap>> parts) {
  std::vector<Batch> keys;
  std::shared_ptr<const Bitmap> last;
  std::uint64_t spare_bytes = 0;
  for (const auto& part : parts) {
    if (!part || part->passes_nothing()) continue;
    if (part->passes_everything()) return part;
    keys.append_range(part->keys_);
    spare_bytes += part->spare_bytes_;
    last = part;
  }
  if (last && keys.size() == last->keys_.size()) return last;
  return std::make_shared<Bitmap>(std::move(keys), last ? last->columns_ : std::vector<Column>(), spare_bytes);
}

bool Bitmap::may_pass(std::size_t column, std::int64_t lowest, std::int64_t highest) const {
  if (passes_everything() || passes_nothing()) return passes_everything();
  const Extent& extent = extents_[column];
  return extent.passes_null || (lowest <= extent.range.highest && highest >= extent.range.lowest);
}

std::uint32_t Bitmap::narrow_exactly(const Extent& extent, const Vector& column, std::optional<Selection> rows,
                                     std::uint32_t* kept) {
  const auto is_set = [lowest = extent.range.lowest, outside = extent.range.span() + 1, words = extent.bits.data(),
                       values = column.values<std::int64_t>()](std::size_t /*position*/, std::size_t row) {
    const std::uint64_t bit = std::min(distance_from(lowest, values[row]), outside);
    return words[bit / 64] >> (bit % 64) & 1;
  };
  const std::uint8_t* nulls = column.nulls();
  if (nulls == nullptr) return keep_rows_if(rows, column.size(), kept, is_set);
  return keep_rows_if(rows, column.size(), kept,
                      [=, passes_null = extent.passes_null](std::size_t position, std::size_t row) {
                        return nulls[row] != 0 ? passes_null : is_set(position, row) != 0;
                      });
}

std::uint32_t Bitmap::narrow_by_hash(std::span<const Vector> keys, std::optional<Selection> rows,
                                     std::uint32_t* kept) const {
  std::vector<Vector> selected;
  if (rows) {
    selected.reserve(keys.size());
    for (const Vector& column : keys) selected.push_back(column.gather(*rows));
    keys = selected;
  }
  const auto hashes = std::make_unique_for_overwrite<std::uint64_t[]>(keys[0].size());
  hash(keys, hashes.get());
  return keep_rows_if(rows, keys[0].size(), kept,
                      [of = hashes.get(), words = std::span(bloom_)](std::size_t position, std::size_t /*row*/) {
                        return (bloom_bits(of[position]) & ~words[bloom_word(of[position], words.size())]) == 0;
                      });
}

std::uint32_t Bitmap::narrow(std::span<const Vector> keys, std::uint32_t* kept) const {
  if (passes_nothing()) return 0;
  if (passes_everything()) {
    std::iota(kept, kept + keys[0].size(), 0);
    return keys[0].size();
  }
  std::optional<Selection> rows;
  for (std::size_t i = 0; i < extents_.size(); ++i) {
    if (!extents_[i].bits.empty()) rows = Selection(kept, narrow_exactly(extents_[i], keys[i], rows, kept));
  }
  return bloom_.empty() ? static_cast<std::uint32_t>(rows->size()) : narrow_by_hash(keys, rows, kept);
}

}  // namespace reweave::engine
