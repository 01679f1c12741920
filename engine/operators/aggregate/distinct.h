#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/operators/aggregate/function/accumulator.h"
#include "engine/operators/spill/overflow.h"
#include "engine/operators/table/key_table.h"

namespace reweave::engine {

/// Stands before the accumulator of a DISTINCT call, and lets each value of each group through once.
class DistinctGate {
 public:
  /// `sharers` is as for `Partitioner`. If `is_grouped` is false, there is only group 0.
  DistinctGate(const AggregateCall& call, Accumulator& accumulator, Workspace& workspace, bool is_grouped,
               std::size_t sharers);

  /// `grouping` is not `Clusters`.
  void add(std::span<const Vector> arguments, const Grouping& grouping);

  /// Stops growing: values that it has not seen are spilled until `finish`.
  void freeze() { is_frozen_ = true; }

  /// Gives back the memory of the values seen. No more may be added before `finish`.
  void release();

  /// Lets the spilled values through, within `budget` bytes. Then it has seen nothing, and is not frozen.
  void finish(std::uint64_t budget);

  std::uint64_t bytes() const { return seen_.bytes(); }

 private:
  void pass(const Batch& pairs, std::uint64_t budget);

  Accumulator& accumulator_;
  Workspace& workspace_;
  bool is_grouped_;
  /// All the columns of a pair: the arguments, then perhaps the group.
  std::vector<Key> keys_;
  KeyTable seen_{0};
  bool is_frozen_ = false;
  Overflow overflow_;
  std::vector<std::uint32_t> ids_;
};

}  // namespace reweave::engine
