#include "engine/operators/aggregate/group_table.h"

#include <algorithm>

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
  states_.add(batch, Selection(ids_));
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
