#include "engine/operators/table/key_runs.h"

#include <algorithm>
#include <numeric>

#include "engine/operators/gallop.h"
#include "engine/operators/table/equality.h"

namespace reweave::engine {

namespace {

/// Marks the rows from `first`, which counts as a change.
template <typename Flag>
void mark_changes_from(std::uint32_t first, const Batch& batch, std::span<const Key> keys, Flag* changes) {
  const std::uint32_t rows = batch.rows;
  std::fill(changes + first, changes + rows, 0);
  changes[first] = 1;
  for (const Key& key : keys) {
    const Vector& column = batch.columns[key.column];
    with_equality(column, column, key.collation, [=](auto same) {
      for (std::uint32_t row = first + 1; row < rows; ++row) changes[row] |= !same(row - 1, row);
    });
  }
}

std::uint32_t end_of_run(const Batch& batch, std::span<const Key> keys, std::uint32_t first) {
  const auto continues = [&](std::uint32_t row) { return same_keys(batch, first, batch, row, keys); };
  return continues(batch.rows - 1) ? batch.rows : gallop(first + 1, batch.rows - 1, continues);
}

}  // namespace

void mark_key_changes(const Batch& batch, std::span<const Key> keys, std::int64_t* changes) {
  mark_changes_from(0, batch, keys, changes);
}

void find_key_runs(const Batch& batch, std::span<const Key> keys, std::vector<std::uint32_t>& bounds) {
  // A search costs about as much as reading this many rows. The first runs get the benefit of the doubt.
  constexpr std::size_t long_run = 128;
  constexpr std::size_t trial_runs = 2;
  bounds.clear();
  std::uint32_t row = 0;
  for (; row < batch.rows && bounds.size() < trial_runs + row / long_run; row = end_of_run(batch, keys, row)) {
    bounds.push_back(row);
  }
  if (row < batch.rows) {
    // The flags lie where the bounds will, which never overtake them.
    std::size_t count = bounds.size();
    bounds.resize(batch.rows + 1);
    mark_changes_from(row, batch, keys, bounds.data() + 1);
    for (const std::uint32_t rows = batch.rows; row < rows; ++row) {
      const std::uint32_t is_change = bounds[row + 1];
      bounds[count] = row;
      count += is_change;
    }
    bounds.resize(count);
  }
  bounds.push_back(batch.rows);
}

void sort_by_id(Selection ids, std::span<std::uint32_t> bounds, std::span<std::uint32_t> rows) {
  std::fill(bounds.begin(), bounds.end(), 0);
  for (const std::uint32_t id : ids) ++bounds[id];
  std::inclusive_scan(bounds.begin(), bounds.end(), bounds.begin());
  for (auto row = static_cast<std::uint32_t>(ids.size()); row-- > 0;) rows[--bounds[ids[row]]] = row;
}

}  // namespace reweave::engine
