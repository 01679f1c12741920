#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/operators/spill/partitioner.h"

namespace reweave::engine {

/// Rows put off for later passes. All the rows of one key that a pass puts off come back together in one later pass,
/// in their order.
class Overflow {
 public:
  /// The arguments are those of `Partitioner`.
  Overflow(Workspace& workspace, std::span<const Key> keys, std::size_t sharers)
      : workspace_(workspace), keys_(keys), sharers_(sharers) {}

  void put_off(const Batch& batch);

  /// Puts off the rows whose id is `no_row`.
  void put_off_unknown(const Batch& batch, Selection ids);

  /// Ends this pass and starts another, if any rows are left. If not, it is as new.
  bool next_pass();

  /// The next rows of this pass. The first pass has none.
  std::optional<Batch> read() { return current_ ? current_->rows.pop() : std::nullopt; }

  /// How many times this pass's rows have been put off.
  std::uint32_t depth() const { return current_ ? current_->depth : 0; }

 private:
  struct Pass {
    SpillQueue rows;
    std::uint32_t depth;
  };

  Workspace& workspace_;
  std::span<const Key> keys_;
  std::size_t sharers_;
  std::optional<Partitioner> partitioner_;
  std::optional<Pass> current_;
  std::vector<Pass> waiting_;
};

}  // namespace reweave::engine
