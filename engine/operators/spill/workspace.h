#pragma once

#include <cstdint>
#include <memory>

#include "engine/operators/context.h"

namespace reweave::engine {

/// One execution of an operator's hold on its memory share and on its one spill file. Both are given back with it.
class Workspace {
 public:
  Workspace(const PlanNode& node, ExecutionContext& context)
      : context_(context), node_(node.id), batch_rows_(context.settings().batch_rows) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { hold(0); }

  ExecutionContext& context() const { return context_; }
  std::uint32_t batch_rows() const { return batch_rows_; }
  std::uint64_t share() const { return context_.memory_share(); }

  /// Reports the bytes held now.
  void hold(std::uint64_t bytes) {
    if (bytes == held_) return;
    // Set first: the context may count the bytes and then throw.
    held_ = bytes;
    context_.report_memory(node_, bytes);
  }

  /// Made on the first call.
  SpillFile& file();

  /// The size of a spilled block, such that buffers for many of them take a small part of the share.
  std::uint64_t block_bytes() const;

  /// The rows of `row_bytes` each that make a block of `block_bytes`, but never a minute part of a batch.
  std::uint32_t block_rows(std::uint64_t block_bytes, std::uint64_t row_bytes) const;

 private:
  ExecutionContext& context_;
  NodeId node_;
  std::uint32_t batch_rows_;
  std::uint64_t held_ = 0;
  std::unique_ptr<SpillFile> file_;
};

}  // namespace reweave::engine
