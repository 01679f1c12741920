#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/plan/plan.h"

namespace reweave::engine {

/// Branches are numbered in preorder of their exchanges, from 1. Branch 0 is what thread zero runs.
using BranchId = std::uint32_t;

/// The operators between exchanges.
struct Branch {
  /// The exchange that this branch produces for. Null for branch 0.
  const PlanNode* exchange = nullptr;
  /// The topmost operator.
  const PlanNode* root = nullptr;
  /// The branch that consumes from `exchange`.
  BranchId parent = 0;
  /// Whether DOP workers run it, or one.
  bool parallel = false;
  /// The input branch that starts, and opens, before this one starts. Other inputs start when this one first asks for
  /// them.
  std::optional<BranchId> leading_input;
  /// Whether the exchange lies on the probe side of a hash join in the parent, so that this branch must wait for its
  /// build.
  bool follows_build = false;
};

/// A plan cut at its exchanges. It points into the plan.
class Branches {
 public:
  explicit Branches(const Plan& plan);

  /// Counts branch 0 too.
  std::uint32_t size() const { return static_cast<std::uint32_t>(branches_.size()); }
  const Branch& operator[](BranchId id) const { return branches_[id]; }

  /// The branch that runs a node. For an exchange, that is its consumer side.
  BranchId branch_of(NodeId node) const { return branch_of_node_[node]; }

  /// The branch that feeds an exchange.
  BranchId producer_of(const PlanNode& exchange) const { return branch_of(exchange.inputs.front().id); }

  /// The most branches that can run at once, not counting branch 0: SQL Server's `Branches`. Each reserves DOP threads.
  std::uint32_t concurrent() const { return concurrent_; }

 private:
  struct Position;
  void cut(const PlanNode& node, Position position);

  std::vector<Branch> branches_;
  std::vector<BranchId> branch_of_node_;
  std::uint32_t concurrent_;
};

}  // namespace reweave::engine
