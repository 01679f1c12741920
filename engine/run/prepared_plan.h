#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/parallel/channel.h"
#include "engine/plan/branches.h"
#include "engine/plan/plan.h"
#include "engine/plan/settings.h"

namespace reweave::engine {

/// A plan bound to settings and a DOP, with all that its runs have in common worked out once.
/// It never changes, and any number of executions may use it at once.
class PreparedPlan {
 public:
  /// `plan` is valid. This loads what its scans read, so it counts as a call on the catalog.
  PreparedPlan(std::shared_ptr<const Plan> plan, Settings settings);
  PreparedPlan(Plan plan, Settings settings)
      : PreparedPlan(std::make_shared<const Plan>(std::move(plan)), std::move(settings)) {}

  const Plan& plan() const { return *plan_; }
  const PlanNode& node(NodeId id) const { return *nodes_[id]; }
  const Branches& branches() const { return branches_; }
  std::vector<std::string> column_names() const;

  /// Its `dop` is the one in force: the plan's hint if it has one.
  const Settings& settings() const { return settings_; }
  std::uint32_t dop() const { return settings_.dop; }

  TaskGroup tasks_of(BranchId branch) const { return {branch, branches_[branch].parallel ? dop() : 1}; }

  /// Not counting thread zero.
  std::uint32_t task_count() const { return task_count_; }
  std::uint32_t reserved_threads() const { return branches_.concurrent() * dop(); }

  /// The exchange that a branch other than 0 produces for.
  const ExchangeShape& exchange_of(BranchId branch) const { return exchanges_[branch - 1]; }

  /// The bytes that one thread of `branch` may hold in one operator.
  std::uint64_t memory_share(BranchId branch) const { return operator_grant_ / tasks_of(branch).size; }

  /// The bytes that all stalled exchanges together may hold beyond their lanes.
  std::uint64_t overflow_grant() const { return settings_.memory_limit / 8; }

  /// The hash joins whose bitmaps are tested in a branch other than their own.
  const std::vector<NodeId>& shared_bitmaps() const { return shared_bitmaps_; }

 private:
  ExchangeShape shape_exchange_of(BranchId branch) const;
  void note_shared_bitmaps(const PlanNode& node);

  std::shared_ptr<const Plan> plan_;
  Settings settings_;
  Branches branches_;
  std::vector<const PlanNode*> nodes_;
  std::vector<ExchangeShape> exchanges_;
  std::vector<NodeId> shared_bitmaps_;
  std::uint32_t task_count_ = 0;
  std::uint64_t operator_grant_ = 0;
};

}  // namespace reweave::engine
