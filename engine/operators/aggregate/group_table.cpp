#include "engine/operators/aggregate/group_table.h"

#include <algorithm>

#include "engine/operators/table/key_runs.h"

namespace reweave::engine {

void GroupTable::add(const Batch& batch) {
  workspace_.context().charge(batch.rows);
  if (groups() == 0) {
    const std::uint64_t group_bytes = KeyTable::bytes_per_key(batch, aggregate_.keys) + states_.bytes_per_group();
    keys_ = KeyTable(budget_ / group_bytes + workspace_.batch_rows());
  }
  ids_.resize(batch.rows);
  keys_.insert(batch, aggregate_.keys, ids_.data());
  states_.grow(keys_.size(), keys_.capacity());
  states_.add(batch, grouping());
}

/// With few groups, each row would wait for the last one's state to be stored. Sorting the rows once spares every call
/// that wait.
Grouping GroupTable::grouping() {
  constexpr std::size_t least_rows_per_group = 64;
  if (aggregate_.calls.size() < 2 || states_.has_distinct() || groups() * least_rows_per_group > ids_.size())
    return Selection(ids_);
  clustered_rows_.resize(ids_.size());
  cluster_bounds_.resize(groups() + 1);
  sort_by_id(ids_, cluster_bounds_, clustered_rows_);
  return Clusters{.rows = clustered_rows_, .bounds = cluster_bounds_};
}

void GroupTable::add_to_known_groups(const Batch& batch, Overflow& overflow) {
  workspace_.context().charge(batch.rows);
  states_.freeze();
  ids_.resize(batch.rows);
  keys_.find(batch, aggregate_.keys, ids_.data());
  overflow.put_off_unknown(batch, ids_);
  std::vector<std::uint32_t> known;
  for (std::uint32_t row = 0; row < batch.rows; ++row) {
    if (ids_[row] != no_row) known.push_back(row);
  }
  std::erase(ids_, no_row);
  if (!known.empty()) states_.add(known.size() == batch.rows ? batch : batch.gather(known), Selection(ids_));
}

std::optional<Batch> GroupTable::next() {
  const std::uint32_t count = std::min(workspace_.batch_rows(), groups() - groups_read_);
  if (count == 0) return std::nullopt;
  Batch output = keys_.keys();
  if (count < groups()) {
    // A slice would keep all the keys alive while the batch travels, and the next table grows.
    BatchBuilder copy;
    copy.append(output, groups_read_, count);
    output = copy.take();
  }
  states_.append_output(groups_read_, count, output.columns);
  groups_read_ += count;
  return output;
}

}  // namespace reweave::engine
