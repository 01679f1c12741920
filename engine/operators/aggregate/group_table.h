#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/operators/aggregate/group_states.h"
#include "engine/operators/spill/overflow.h"
#include "engine/operators/table/key_table.h"

namespace reweave::engine {

/// The groups of a hash aggregate that are in memory: it is filled, finished and then read.
class GroupTable {
 public:
  /// It grows no further than it must to hold `budget` bytes.
  GroupTable(const Aggregate& aggregate, Workspace& workspace, std::uint64_t budget)
      : aggregate_(aggregate), workspace_(workspace), budget_(budget), states_(aggregate, workspace) {}

  void add(const Batch& batch);

  /// Takes in the rows of the groups that it has, without growing, and puts off the rest.
  void add_to_known_groups(const Batch& batch, Overflow& overflow);

  void finish() { states_.finish(keys_.bytes()); }
  std::optional<Batch> next();

  std::uint32_t groups() const { return keys_.size(); }
  std::uint64_t bytes() const { return keys_.bytes() + states_.bytes(); }

 private:
  Grouping grouping();

  const Aggregate& aggregate_;
  Workspace& workspace_;
  std::uint64_t budget_;
  KeyTable keys_{0};
  GroupStates states_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::uint32_t> clustered_rows_;
  std::vector<std::uint32_t> cluster_bounds_;
  std::uint32_t groups_read_ = 0;
};

}  // namespace reweave::engine
