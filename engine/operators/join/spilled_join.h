#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/operators/join/build_side.h"
#include "engine/operators/join/matcher.h"
#include "engine/operators/spill/partitioner.h"

namespace reweave::engine {

/// Both sides of a hash join in a file, given back as rounds whose build rows fit in memory.
///
/// Rows are partitioned by key, again and again if need be. A partition that this hardly shrinks, as when one key fills
/// it, gives several rounds that each meet all its probe rows.
class SpilledJoin {
 public:
  /// The keys outlive it.
  SpilledJoin(Workspace& workspace, JoinKind kind, std::span<const Key> build_keys, std::span<const Key> probe_keys);

  /// These come in this order.
  void add_build(const Batch& batch) { build_.add(batch); }
  void finish_build();
  void add_probe(const Batch& batch) { probe_.add(batch); }
  void finish_probe();

  /// Fills `build`, which is empty, for the next round if there is one.
  bool next_round(BuildSide& build);

  std::optional<Batch> next_probe_batch() { return unread_probe_ ? unread_probe_->pop() : std::nullopt; }

  /// Gives that batch the marks that it won in earlier rounds, and says whether this is its last.
  void recall_marks(ProbeRows& probe);

  /// Keeps that batch's marks for later rounds. It does nothing if they are kept already.
  void keep_marks(const ProbeRows& probe);

 private:
  struct Partition {
    SpillQueue build;
    SpillQueue probe;
    std::uint32_t depth;
    bool is_worth_splitting;
  };

  void add_partitions(std::vector<SpillQueue> build, std::vector<SpillQueue> probe, std::uint32_t depth);
  void load(SpillQueue& queue, BuildSide& build);
  std::vector<SpillQueue> split(SpillQueue queue, std::span<const Key> keys, std::uint32_t depth);

  Workspace& workspace_;
  JoinKind kind_;
  std::span<const Key> build_keys_;
  std::span<const Key> probe_keys_;
  Partitioner build_;
  Partitioner probe_;
  std::vector<SpillQueue> build_queues_;

  std::vector<Partition> waiting_;
  std::optional<Partition> current_;
  std::optional<SpillQueue> unread_probe_;
  /// For each probe row of a partition with several rounds.
  std::vector<bool> matched_;
  /// Where the batch last recalled lies among those, until its marks are kept.
  std::optional<std::uint64_t> recalled_at_;
};

}  // namespace reweave::engine
