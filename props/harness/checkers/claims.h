#pragma once

#include <cstdint>
#include <vector>

#include "engine/data/value.h"
#include "props/harness/checkers/checker.h"

// What a plan claims of each node's rows is true of the actual rows.

namespace reweave::props {

/// Each thread's rows have the order that is claimed.
class OrderChecker final : public Checker {
 public:
  using Checker::Checker;

  void on_open(engine::TaskId task, const engine::PlanNode& node) override { last_keys_.at(node.id, task).clear(); }
  void on_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) override {
    if (!audit_.claims[node.id].order.empty()) check_batch(task, node.id, output);
  }

 private:
  void check_batch(engine::TaskId task, engine::NodeId node, const engine::Batch& output);

  /// Of the last row since the operator opened.
  PerThread<std::vector<engine::Value>> last_keys_{plan_};
};

/// Each row is on the thread that its hash or range names, and replicated rows are on every thread.
class PartitionChecker final : public Checker {
 public:
  using Checker::Checker;

  void on_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) override {
    if (!audit_.claims[node.id].keys.empty()) check_batch(task, node.id, output);
  }
  void finish_run(Ending ending) override;

 private:
  void check_batch(engine::TaskId task, engine::NodeId node, const engine::Batch& output);

  PerThread<std::vector<std::uint64_t>> hashes_{plan_};
};

}  // namespace reweave::props
