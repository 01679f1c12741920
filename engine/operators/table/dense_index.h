#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/data/hash.h"
#include "engine/data/large_memory.h"

namespace reweave::engine {

/// The integers from `lowest` to `highest`. It starts empty.
struct IntegerRange {
  std::int64_t lowest = INT64_MAX;
  std::int64_t highest = INT64_MIN;

  /// Grows to hold every value of an integer vector.
  void take_in(const Vector& column);

  bool empty() const { return lowest > highest; }

  /// One less than the count of integers, which may not fit.
  std::uint64_t span() const {
    return empty() ? 0 : static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest);
  }
};

/// Maps keys whose columns are all NULL or integers of short ranges to ids, by position in an array.
class DenseIndex {
 public:
  /// The integers that one column of the key may hold. Distances from the origin wrap around.
  struct Axis {
    std::uint64_t origin;
    std::uint64_t width;

    bool covers(IntegerRange range) const;

    /// One for each integer, then one that stays empty for all outside, then one for NULL.
    std::uint64_t positions() const { return width + 2; }
  };

  /// Axes that cover `ranges` with at most `most_cells`, if there are any. A range that has outgrown its axis among
  /// `earlier` will grow again, and gets a margin so that it does not cost a new index with every batch.
  static std::optional<std::vector<Axis>> fit(std::span<const IntegerRange> ranges, std::span<const Axis> earlier,
                                              std::uint64_t most_cells);

  /// The rows of `known`, which has a column for each axis, get their numbers as ids.
  DenseIndex(std::vector<Axis> axes, const Batch& known);

  std::span<const Axis> axes() const { return axes_; }
  bool covers(std::span<const IntegerRange> ranges) const;

  /// Writes each row's id, or `no_row`.
  void find(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids) const;

  /// The same for keys that it covers, but a new key gets the next id from `next_id`, and its row is appended to
  /// `new_rows`.
  void insert(const Batch& batch, std::span<const Key> keys, std::uint32_t next_id, std::uint32_t* ids,
              std::vector<std::uint32_t>& new_rows);

 private:
  void locate(const Batch& batch, std::span<const Key> keys, std::uint32_t* cells) const;

  std::vector<Axis> axes_;
  LargeVector<std::uint32_t> cells_;
};

}  // namespace reweave::engine
