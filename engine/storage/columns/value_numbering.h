#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/storage/columns/plain_columns.h"

namespace reweave::engine {

/// Hashes a value's class and bits, so that 1 differs from 1.0.
std::uint64_t hash_identity(const Datum& datum);

/// Numbers up to 65,536 different values in order of appearance. 1 differs from 1.0, and 0.0 from -0.0.
class ValueNumbering {
 public:
  /// Appends a number for each of `values`. If there are too many different ones, it appends none and returns false.
  bool number_all(const TaggedValues& values, std::vector<std::uint16_t>& numbers);

  /// By number.
  const TaggedValues& values() const { return values_; }

 private:
  /// The high half of a hash above one more than a number, or 0 if unused.
  using Slot = std::uint64_t;

  std::optional<std::uint16_t> number_of(const Datum& datum);
  void grow();

  TaggedValues values_;
  std::vector<Slot> slots_;
};

}  // namespace reweave::engine
