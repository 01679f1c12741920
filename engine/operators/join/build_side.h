#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/hash.h"
#include "engine/operators/table/row_store.h"

namespace reweave::engine {

/// The rows that a hash join will build its table on, and the memory that the table will then take.
class BuildSide {
 public:
  /// `keys` outlives it.
  explicit BuildSide(std::span<const Key> keys) : keys_(keys) {}

  void append(Batch batch);

  std::uint64_t rows() const { return store_.rows(); }
  std::uint64_t bytes() const { return store_.bytes() + table_bytes_; }

  /// Hands over the rows and starts again, empty.
  RowStore take();

 private:
  std::span<const Key> keys_;
  RowStore store_;
  std::uint64_t table_bytes_ = 0;
};

/// Reorders `rows` so that each of their `groups`, which are numbered below `group_count`, lies side by side in order.
/// Returns the bounds as `HeldRows` has them.
std::vector<std::uint32_t> cluster(Batch& rows, std::vector<std::uint32_t> groups, std::uint32_t group_count);

}  // namespace reweave::engine
