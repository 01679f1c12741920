#pragma once

#include <cstdint>
#include <list>
#include <optional>

#include "engine/operators/spill/spill_queue.h"
#include "engine/operators/spill/workspace.h"

namespace reweave::engine {

/// Batches that wait, first in, first out: in memory up to the operator's share, and then in its file.
class Backlog {
 public:
  explicit Backlog(Workspace& workspace) : workspace_(workspace) {}

  void push(Batch batch);
  std::optional<Batch> pop();

  /// Those in memory.
  std::uint64_t bytes() const { return bytes_; }

 private:
  Workspace& workspace_;
  /// All of these are older than any that is spilled.
  std::list<Batch> held_;
  std::uint64_t bytes_ = 0;
  std::optional<SpillQueue> spilled_;
};

}  // namespace reweave::engine
