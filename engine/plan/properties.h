#pragma once

#include <span>
#include <vector>

#include "engine/plan/plan.h"

namespace reweave::engine {

/// How a node's rows lie among the threads that run it.
enum class Distribution {
  serial,      ///< One thread has them all. So it is for each run of a loop join's inner side.
  scattered,   ///< Each row is on one thread, which may be any.
  hashed,      ///< Each row is on the thread that its keys hash to.
  ranged,      ///< Each row is on the thread that takes its key's range.
  replicated,  ///< Every thread has every row.
};

/// What a plan claims of one node's output, on every schedule and at every DOP. Columns are positions in that output.
struct Properties {
  /// Of each thread's rows, from an `open` to the next.
  std::vector<SortKey> order;
  Distribution distribution = Distribution::serial;
  /// If hashed or ranged. Rows that are equal on these are on one thread.
  std::vector<Key> keys;
  /// If ranged.
  std::vector<Value> boundaries;
  /// For each column, the first column that compares equal to it in every row.
  std::vector<ColumnIndex> first_equal;

  bool is_keyed() const { return distribution == Distribution::hashed || distribution == Distribution::ranged; }
  bool are_equal(ColumnIndex a, ColumnIndex b) const { return first_equal[a] == first_equal[b]; }
};

/// Whether several threads share the work of one of the node's inputs.
bool is_input_parallel(const PlanNode& node, std::size_t input, bool node_is_parallel);

/// The collation that compares values of `type` as `collation` does, and is binary if it can be.
constexpr Collation effective_collation(Collation collation, Type type) {
  return type == Type::integer || type == Type::real ? Collation::binary : collation;
}

/// The order of a scan that outputs `columns` of its table, by positions among those. It is that of the scan's keys. If
/// those are not output, a large table's storage still has the order of any columns that happen to ascend in it.
std::vector<SortKey> order_of_scan(const Scan& scan, std::span<const ColumnIndex> columns);

/// The properties of every node, by id, from the plan alone. Its positions must be in range, as in any valid plan.
/// This counts as a call on the catalog.
std::vector<Properties> derive_properties(const Plan& plan);

}  // namespace reweave::engine
