#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/data/batch.h"

namespace reweave::engine {

class SpillFile;

/// Batches in a temporary file, first in, first out. Any number of queues may share a file, which outlives them.
/// Reading leaves the file as it was, so a copy of a queue reads the same batches again.
class SpillQueue {
 public:
  explicit SpillQueue(SpillFile& file) : file_(&file) {}

  bool empty() const { return next_ == blocks_.size(); }

  /// The rows pushed and not yet popped.
  std::uint64_t rows() const { return rows_; }

  /// If either of these throws, the queue is unchanged.
  void push(const Batch& batch);
  std::optional<Batch> pop();

 private:
  struct Block {
    std::uint64_t offset;
    std::size_t size;
  };

  SpillFile* file_;
  std::vector<Block> blocks_;
  std::size_t next_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace reweave::engine
