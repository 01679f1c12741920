#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/hash.h"
#include "engine/operators/spill/spill_queue.h"
#include "engine/operators/spill/workspace.h"

namespace reweave::engine {

/// Spills rows to a fixed number of queues by the hash of their keys, keeping their order within each.
/// Equal keys get the same queue from all partitioners of one depth, and each depth splits them independently.
class Partitioner {
 public:
  /// `keys` outlives it. `sharers` is how many partitioners the operator may have at once.
  Partitioner(Workspace& workspace, std::span<const Key> keys, std::uint32_t depth, std::size_t sharers = 1);

  void add(const Batch& batch);

  /// All the queues, empty ones too. Each of their batches has at most `batch_rows` rows.
  std::vector<SpillQueue> finish() &&;

 private:
  struct Buffer {
    BatchBuilder rows;
    std::vector<std::uint32_t> selection;
  };

  void flush(std::size_t partition);

  Workspace& workspace_;
  std::span<const Key> keys_;
  std::uint32_t depth_;
  std::uint64_t block_bytes_;
  std::vector<SpillQueue> queues_;
  std::vector<Buffer> buffers_;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace reweave::engine
