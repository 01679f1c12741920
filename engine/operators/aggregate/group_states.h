#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/operators/aggregate/distinct.h"
#include "engine/operators/aggregate/function/accumulator.h"

namespace reweave::engine {

/// How many partitioners an aggregate may have at once: one for its rows and one for each DISTINCT call.
std::size_t count_partitioners(const Aggregate& aggregate);

/// The states of all the calls of an aggregate, in its phase, for groups numbered from 0.
class GroupStates {
 public:
  GroupStates(const Aggregate& aggregate, Workspace& workspace);

  /// As in `Accumulator`.
  void grow(std::uint32_t groups, std::uint32_t capacity);

  void add(const Batch& batch, const Grouping& grouping);

  bool has_distinct() const { return has_distinct_; }

  /// Makes DISTINCT calls spill the values that they have not seen, until `finish`.
  void freeze();

  /// Comes between the groups' last rows and their output. The operator holds `other_bytes` besides these states.
  void finish(std::uint64_t other_bytes);

  /// Appends the results or, in the partial phase, the state columns.
  void append_output(std::uint32_t first, std::uint32_t count, std::vector<Vector>& columns) const;

  /// Drops all the groups, which are finished.
  void clear();

  std::uint64_t bytes_per_group() const;
  std::uint64_t bytes() const;

 private:
  struct Call {
    std::unique_ptr<Accumulator> accumulator;
    std::unique_ptr<DistinctGate> gate;
  };

  const Aggregate& aggregate_;
  Workspace& workspace_;
  bool has_distinct_ = false;
  std::vector<Call> calls_;
  std::uint32_t groups_ = 0;
  std::vector<Vector> arguments_;
};

}  // namespace reweave::engine
