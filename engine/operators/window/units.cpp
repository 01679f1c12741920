#include "engine/operators/window/units.h"

#include "engine/data/error.h"

namespace reweave::engine {

Units::Starts Units::starts_of(const Batch& batch) const {
  const auto* partition = batch.columns[window_.partition_start].values<std::int64_t>();
  if (unit_ == Unit::row) return {.partition = partition, .unit = nullptr};
  return {.partition = partition, .unit = unit_ == Unit::peers ? peer_starts(window_, batch) : partition};
}

Selection Units::read(const Batch& batch) {
  const Starts starts = starts_of(batch);
  ensure(rows_ > 0 || starts.partition[0] != 0, "a window's first row starts a partition");
  bounds_.resize(batch.rows + 1);
  // The first run may go on with the last unit.
  const std::size_t continued = starts.of_unit(0) ? 0 : 1;
  bounds_[0] = 0;
  std::size_t runs = continued;
  for (std::uint32_t row = 0; row < batch.rows; ++row) {
    if (starts.partition[row] != 0) {
      partition_firsts_.push_back(count_ + static_cast<std::int64_t>(runs - continued));
      rows_before_last_partition_ = rows_ + row;
    }
    bounds_[runs] = row;
    runs += starts.of_unit(row) ? 1 : 0;
  }
  bounds_[runs] = batch.rows;
  if (runs > continued) rows_before_last_unit_ = rows_ + bounds_[runs - 1];
  count_ += static_cast<std::int64_t>(runs - continued);
  rows_ += batch.rows;
  return Selection(bounds_).first(runs + 1);
}

std::uint64_t Units::settled_rows(std::optional<std::int64_t> ahead) const {
  if (!ahead) return rows_before_last_partition_;
  if (unit_ != Unit::row) return rows_before_last_unit_;
  const auto distance = static_cast<std::uint64_t>(std::max<std::int64_t>(*ahead, 0));
  return std::max(rows_before_last_partition_, rows_ - std::min(rows_, distance));
}

}  // namespace reweave::engine
