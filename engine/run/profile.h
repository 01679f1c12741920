#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/parallel/event.h"
#include "engine/run/prepared_plan.h"

namespace reweave::engine {

/// What one thread did at one operator.
struct alignas(64) ThreadCounters {
  std::uint64_t rows = 0;
  std::uint64_t executions = 0;
  /// The executions that reached their last row.
  std::uint64_t ends = 0;
  std::uint64_t grants = 0;
  std::uint64_t pages = 0;
  std::uint64_t packets = 0;
  std::uint64_t waits = 0;
  /// Packets sent beyond a lane's bound.
  std::uint64_t overflows = 0;
  std::uint64_t spilled_bytes = 0;
  std::uint64_t peak_memory = 0;

  friend bool operator==(const ThreadCounters&, const ThreadCounters&) = default;
};

/// Whether one thread has far more than its even share of the rows.
bool is_skewed(std::span<const std::uint64_t> rows_by_thread);

/// Counts what each thread does at each operator, for `explain --analyze`. Read it once the execution has ended.
class Profile final : public Observer {
 public:
  explicit Profile(const PreparedPlan& prepared);

  /// For each worker of the node's branch. For an exchange, that is its consumer side.
  std::span<const ThreadCounters> threads(NodeId node) const { return nodes_[node].threads; }

  /// For each producer of an exchange; empty for any other node.
  std::span<const ThreadCounters> producers(NodeId node) const { return nodes_[node].producers; }

  bool is_skewed(NodeId node) const;

  void on_event(TaskId task, const Event& event) override;
  void on_open(TaskId task, const PlanNode& node) override;
  void on_batch(TaskId task, const PlanNode& node, const Batch& output) override;
  void on_end(TaskId task, const PlanNode& node) override;
  void on_memory(TaskId task, NodeId node, std::uint64_t bytes) override;

 private:
  struct NodeCounters {
    std::vector<ThreadCounters> threads;
    std::vector<ThreadCounters> producers;
  };

  /// Null when the task starts a branch further down, and so waits at a node that it does not run.
  ThreadCounters* counters_of(TaskId task, NodeId node);

  const PreparedPlan& prepared_;
  std::vector<NodeCounters> nodes_;
};

}  // namespace reweave::engine
