#pragma once

#include <tuple>

#include "props/harness/checkers/checker.h"
#include "props/harness/checkers/claims.h"
#include "props/harness/checkers/flow.h"
#include "props/harness/checkers/resources.h"

namespace reweave::props {

/// Shows each run of one plan to some checkers. They are held by type, so a call that one ignores costs nothing.
template <class... Checkers>
class CheckerSet {
 public:
  explicit CheckerSet(const engine::PreparedPlan& plan) : audit_(plan), checkers_(audit_for<Checkers>()...) {}

  void start_run() {
    audit_.start_run();
    (std::get<Checkers>(checkers_).start_run(), ...);
  }

  void on_event(engine::TaskId task, const engine::Event& event) {
    (std::get<Checkers>(checkers_).on_event(task, event), ...);
  }

  void on_open(engine::TaskId task, const engine::PlanNode& node) {
    audit_.flows.at(node.id, task).ended = false;
    (std::get<Checkers>(checkers_).on_open(task, node), ...);
  }

  void on_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) {
    (std::get<Checkers>(checkers_).on_batch(task, node, output), ...);
    audit_.flows.at(node.id, task).rows += output.rows;
  }

  void on_end(engine::TaskId task, const engine::PlanNode& node) {
    audit_.flows.at(node.id, task).ended = true;
    (std::get<Checkers>(checkers_).on_end(task, node), ...);
  }

  void on_memory(engine::TaskId task, engine::NodeId node, std::uint64_t bytes) {
    (std::get<Checkers>(checkers_).on_memory(task, node, bytes), ...);
  }

  void on_cancel() { (std::get<Checkers>(checkers_).on_cancel(), ...); }

  /// The run's first violation, or null.
  const Failure* finish_run(Ending ending, std::int32_t open_files = 0) {
    (std::get<Checkers>(checkers_).finish_run(ending), ...);
    if (open_files != 0 && ending != Ending::abandoned) {
      audit_.report(FailureKind::left_behind, 0, "a spill file outlived its query", "it was still open");
    }
    return audit_.violation();
  }

  const PerThread<Flow>& flows() const { return audit_.flows; }

 private:
  template <class>
  Audit& audit_for() {
    return audit_;
  }

  Audit audit_;
  std::tuple<Checkers...> checkers_;
};

/// Causes come before their effects, since the first violation is the one reported.
using Invariants = CheckerSet<ThreadChecker, GrantChecker, BufferChecker, ConservationChecker, OrderChecker,
                              PartitionChecker, MemoryChecker, StopChecker>;

}  // namespace reweave::props
