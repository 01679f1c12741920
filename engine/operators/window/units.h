#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "engine/plan/plan.h"

namespace reweave::engine {

/// What a window function counts in. Without a column that marks peers, all the rows of a partition are peers.
enum class Unit { row, peers, partition };

/// Where a row lies, in units counted from the start of the input.
struct Place {
  std::int64_t unit = -1;
  std::int64_t partition_first = 0;
  /// As far as the input has shown it.
  std::int64_t partition_end = 0;

  /// The unit so far from this one. A vast distance is shortened, but still leaves any partition.
  std::int64_t offset_by(std::int64_t distance) const {
    constexpr std::int64_t vast = INT64_MAX / 4;
    return unit + std::clamp(distance, -vast, vast);
  }
};

/// Numbers the units of a window's input. Each batch passes twice: when it is read, and later when it is output.
class Units {
 public:
  Units(const Window& window, Unit unit) : window_(window), unit_(unit) {}

  /// Reads a batch. Returns the bounds of its runs of rows that share a unit; the last run's unit is `count() - 1`.
  Selection read(const Batch& batch);

  std::int64_t count() const { return count_; }

  /// How many rows have been read along with the whole of the unit `ahead` of theirs, or of their partition if that
  /// ends first or `ahead` is absent. Only rows look further than 0 ahead.
  std::uint64_t settled_rows(std::optional<std::int64_t> ahead) const;

  /// Calls `visit(row, place)` for the rows of the next batch to be output.
  template <typename Visit>
  void output(const Batch& batch, Visit visit) {
    const Starts starts = starts_of(batch);
    Place place = place_;
    place.partition_end = end_of_partition();
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      place.unit += starts.of_unit(row) ? 1 : 0;
      if (starts.partition[row] != 0) {
        partition_firsts_.pop_front();
        place.partition_first = place.unit;
        place.partition_end = end_of_partition();
      }
      visit(row, place);
    }
    place_ = place;
  }

 private:
  struct Starts {
    const std::int64_t* partition;
    /// Null if every row starts a unit.
    const std::int64_t* unit;

    bool of_unit(std::uint32_t row) const { return unit == nullptr || (unit[row] | partition[row]) != 0; }
  };

  Starts starts_of(const Batch& batch) const;
  std::int64_t end_of_partition() const { return partition_firsts_.empty() ? count_ : partition_firsts_.front(); }

  const Window& window_;
  Unit unit_;

  std::int64_t count_ = 0;
  std::uint64_t rows_ = 0;
  std::uint64_t rows_before_last_unit_ = 0;
  std::uint64_t rows_before_last_partition_ = 0;
  std::vector<std::uint32_t> bounds_;

  /// Of the partitions that have been read into but not output from.
  std::deque<std::int64_t> partition_firsts_;
  Place place_;
};

/// The flags that start each group of peers within a partition.
inline const std::int64_t* peer_starts(const Window& window, const Batch& batch) {
  return batch.columns[window.peers_start.value_or(window.partition_start)].values<std::int64_t>();
}

}  // namespace reweave::engine
