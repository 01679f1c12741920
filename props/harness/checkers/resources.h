#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "engine/parallel/wait_graph.h"
#include "props/harness/checkers/checker.h"

// The invariants of memory and threads.

namespace reweave::props {

/// An operator holds little more than its share of memory, and nothing once the query has ended.
/// It must go on even with a share of a few bytes, so it is allowed a few of its input's batches besides.
class MemoryChecker final : public Checker {
 public:
  explicit MemoryChecker(Audit& audit);

  void start_run() override { usage_.reset(); }
  void on_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) override {
    if (const std::optional<engine::NodeId> holder = holders_[node.id]) note_input(usage_.at(*holder, task), output);
  }
  void on_memory(engine::TaskId task, engine::NodeId node, std::uint64_t bytes) override;
  void finish_run(Ending ending) override;

 private:
  struct Usage {
    std::uint64_t bytes = 0;
    std::uint64_t widest_row = 0;
    std::uint64_t rows_read = 0;
  };

  static void note_input(Usage& usage, const engine::Batch& input);

  /// For each node, the operator above it, if that has a share to keep within.
  std::vector<std::optional<engine::NodeId>> holders_;
  PerThread<Usage> usage_{plan_};
};

/// Each task runs at most once, on a reserved thread that it has to itself, and has exited when the query ends.
class ThreadChecker final : public Checker {
 public:
  explicit ThreadChecker(Audit& audit) : Checker(audit), busy_(plan_.reserved_threads()) {}

  void start_run() override;
  void on_event(engine::TaskId task, const engine::Event& event) override {
    if (event.kind == engine::EventKind::start) check_start(task, event);
    if (event.kind == engine::EventKind::exit) note_exit(task, event);
  }
  void finish_run(Ending ending) override;

 private:
  struct Life {
    std::optional<std::size_t> thread;
    bool exited = false;
  };

  Life& life_of(engine::TaskId task, const engine::Event& event) {
    return lives_.at(plan_.node(event.node).inputs.front().id, task);
  }
  void check_start(engine::TaskId task, const engine::Event& event);
  void note_exit(engine::TaskId task, const engine::Event& event);

  /// At the root of each branch.
  PerThread<Life> lives_{plan_};
  /// By thread.
  std::vector<std::uint8_t> busy_;
};

/// A task stops computing within some dozens of batches, once its query is cancelled or nobody wants its rows.
class StopChecker final : public Checker {
 public:
  using Checker::Checker;

  void start_run() override;
  void on_cancel() override;
  void on_event(engine::TaskId /*task*/, const engine::Event& event) override {
    const bool awaits_exit =
        event.kind == engine::EventKind::wait && event.first == static_cast<std::int64_t>(engine::WaitKind::exit);
    if (awaits_exit) tell_to_stop(plan_.branches().producer_of(plan_.node(event.node)));
  }
  void on_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) override {
    if (told_to_stop_[task.branch].load(std::memory_order_relaxed)) note_late_rows(task, node, output.rows);
  }

 private:
  void tell_to_stop(engine::BranchId branch) { told_to_stop_[branch].store(true, std::memory_order_relaxed); }
  void note_late_rows(engine::TaskId task, const engine::PlanNode& node, std::uint32_t rows);

  /// By branch. Relaxed, so that it orders nothing and hides no race.
  std::vector<std::atomic<bool>> told_to_stop_ = std::vector<std::atomic<bool>>(plan_.branches().size());
  /// At the root of each branch.
  PerThread<std::uint64_t> late_rows_{plan_};
};

}  // namespace reweave::props
