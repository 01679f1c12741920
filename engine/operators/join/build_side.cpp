#include "engine/operators/join/build_side.h"

#include <algorithm>

#include "engine/data/large_memory.h"
#include "engine/operators/table/key_runs.h"
#include "engine/operators/table/tag_index.h"

namespace reweave::engine {

void BuildSide::append(Batch batch) {
  constexpr std::uint64_t bytes_per_row = TagIndex::bytes_per_key + sizeof(std::uint32_t);
  table_bytes_ += batch.rows * bytes_per_row;
  for (const Key& key : keys_) table_bytes_ += batch.columns[key.column].footprint();
  store_.append(std::move(batch));
}

RowStore BuildSide::take() {
  table_bytes_ = 0;
  return std::exchange(store_, {});
}

std::vector<std::uint32_t> cluster(Batch& rows, std::vector<std::uint32_t> groups, std::uint32_t group_count) {
  const bool is_in_order = std::is_sorted(groups.begin(), groups.end());
  if (is_in_order && group_count == rows.rows) return {};

  std::vector<std::uint32_t> bounds(group_count + 1);
  LargeVector<std::uint32_t> order(rows.rows);
  sort_by_id(groups, bounds, order);
  if (is_in_order) return bounds;
  groups = std::vector<std::uint32_t>();
  for (Vector& column : rows.columns) column = column.gather(order);
  return group_count == rows.rows ? std::vector<std::uint32_t>() : std::move(bounds);
}

}  // namespace reweave::engine
