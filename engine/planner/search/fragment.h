#pragma once

#include <optional>
#include <vector>

#include "engine/plan/plan.h"
#include "engine/planner/search/relation.h"

namespace reweave::engine::search {

/// A finished part of the physical plan, and the column that lies at each position of its output.
struct Fragment {
  PlanNode node;
  std::vector<ColumnId> ids;

  ColumnIndex position_of(ColumnId id) const;
  std::vector<SortKey> sort_keys(KeyList keys) const;
  std::vector<Key> keys(KeyList keys) const;
};

/// Builds fragments, turning column ids into positions and parameters.
class Assembler {
 public:
  explicit Assembler(const Workspace& workspace) : workspace_(workspace) {}
  virtual ~Assembler() = default;

  /// Decides how to meet `need`, and builds that.
  virtual Fragment build(const Need& need) = 0;

  /// The same, with no more columns than the relation's user reads.
  Fragment build_narrow(const Need& need);

  /// Builds the inner side of a loop join, with the columns of `outer` at hand. Fills in the bindings that it uses.
  Fragment build_inner(const Need& need, const Fragment& outer, std::vector<ParameterBinding>& bindings);

  /// A column that is not among `ids` becomes a parameter.
  Expr bind(const Expr& expr, const std::vector<ColumnId>& ids = {});

  ParameterSlot new_slot() { return slots_++; }
  std::uint32_t slot_count() const { return slots_; }

  /// The slot that holds the partition's number, for a `partition` goal.
  ParameterSlot partition_slot() const { return partition_slot_; }
  void start_partition_loop() { partition_slot_ = new_slot(); }

  Fragment make(Operation operation, std::vector<PlanNode> inputs, std::vector<ColumnId> ids, double rows) const;
  Fragment make(Operation operation, Fragment input, std::vector<ColumnId> ids, double rows) const;

  /// For an operator that outputs the columns of its input and then `added`.
  Fragment extend(Operation operation, Fragment input, double rows, const std::vector<ColumnId>& added = {}) const;

  /// `input` with exactly the columns `ids`.
  Fragment project(Fragment input, const std::vector<ColumnId>& ids) const;

 private:
  struct Loop {
    const Fragment* outer = nullptr;
    std::vector<ParameterBinding>* bindings = nullptr;
  };

  ParameterSlot slot_of(ColumnId id);

  const Workspace& workspace_;
  std::vector<Loop> loops_;
  std::uint32_t slots_ = 0;
  ParameterSlot partition_slot_ = 0;
};

std::vector<PlanNode> nodes_of(Fragment first, Fragment second);

}  // namespace reweave::engine::search
