#pragma once

#include <cstdint>
#include <vector>

#include "engine/data/vector.h"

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

/// Maps NULL and the integers of a short range to ids, by position in an array.
class DenseIndex {
 public:
  /// Covers `range` and `margin` more on each side. The rows of `keys`, which lie within it, get their numbers as ids.
  DenseIndex(IntegerRange range, std::uint64_t margin, const Vector& keys);

  bool covers(IntegerRange range) const;

  /// Writes each row's id, or `no_row`.
  void find(const Vector& column, std::uint32_t* ids) const;

  /// The same for values that it covers, but a new value gets the next id from `next_id`, and its row is appended to
  /// `new_rows`.
  void insert(const Vector& column, std::uint32_t next_id, std::uint32_t* ids, std::vector<std::uint32_t>& new_rows);

 private:
  template <typename Visit>
  void for_each_cell(const Vector& column, Visit visit) const;

  /// Wraps around, as the distances from it do.
  std::uint64_t origin_;
  std::uint64_t width_;
  /// One for each integer, then one that stays empty for all outside the range, then one for NULL.
  std::vector<std::uint32_t> cells_;
};

}  // namespace reweave::engine
