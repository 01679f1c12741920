#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <variant>

#include "engine/data/batch.h"
#include "engine/operators/context.h"

namespace reweave::engine {

/// A packet beyond its lane's bound, held in memory.
struct HeldPacket {
  Batch rows;
  std::size_t bytes = 0;
};

/// A packet beyond its lane's bound, in the store's file.
struct SpilledPacket {
  std::uint64_t offset = 0;
  std::size_t bytes = 0;
};

using Packet = std::variant<Batch, HeldPacket, SpilledPacket>;

/// Where a query's stalled exchanges put what their lanes have no room for: in memory within a budget, then in a file.
/// The query's lock guards it. Using the file under that lock is slow, but only a stall past the budget leads to it.
class OverflowStore {
 public:
  using FileFactory = std::function<std::unique_ptr<SpillFile>()>;

  OverflowStore(std::uint64_t memory_budget, FileFactory create_file)
      : memory_left_(memory_budget), create_file_(std::move(create_file)) {}

  Packet keep(Batch rows);

  /// Every packet leaves by one of these. `discard` never throws.
  Batch unpack(Packet packet);
  void discard(const Packet& packet);

  /// Once no packet will be unpacked again.
  void close_file() { file_.reset(); }

 private:
  std::uint64_t memory_left_;
  FileFactory create_file_;
  std::unique_ptr<SpillFile> file_;
};

}  // namespace reweave::engine
