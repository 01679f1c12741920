#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/parallel/event.h"
#include "engine/plan/properties.h"
#include "engine/run/prepared_plan.h"
#include "props/trace/failure.h"

namespace reweave::props {

/// How a run came to its end.
enum class Ending {
  clean,      ///< By its last row, or an early close.
  error,      ///< The client was thrown one.
  abandoned,  ///< The scheduler stopped it where it stood.
};

/// One `T` for each thread at each node. A task writes only its own, so checkers need no lock, and hide no race.
template <class T>
class PerThread {
 public:
  explicit PerThread(const engine::PreparedPlan& plan)
      : plan_(plan), dop_(plan.dop()), slots_(std::size_t{plan.plan().node_count} * dop_) {}

  T& at(engine::NodeId node, engine::TaskId task) { return slots_[std::size_t{node} * dop_ + task.worker]; }

  /// By worker of the branch that runs the node.
  std::span<const T> of(engine::NodeId node) const {
    return {&slots_[std::size_t{node} * dop_], plan_.tasks_of(plan_.branches().branch_of(node)).size};
  }

  std::span<T> all() { return slots_; }
  void reset() { std::fill(slots_.begin(), slots_.end(), T{}); }

 private:
  const engine::PreparedPlan& plan_;
  std::uint32_t dop_;
  std::vector<T> slots_;
};

/// What one thread has output at one node.
struct Flow {
  std::uint64_t rows = 0;
  bool ended = false;
};

/// What the checkers of one plan share.
class Audit {
 public:
  explicit Audit(const engine::PreparedPlan& prepared)
      : plan(prepared), claims(derive_properties(prepared.plan())), flows(prepared) {}

  void start_run();

  /// Any task may call this, and the first call of a run is kept. `rule` is the same for every such violation.
  void report(FailureKind kind, engine::NodeId node, std::string_view rule, std::string_view detail);

  /// For after a run.
  const Failure* violation() const { return violation_ ? &*violation_ : nullptr; }
  bool all_ended(engine::NodeId node) const { return std::ranges::all_of(flows.of(node), &Flow::ended); }

  const engine::PreparedPlan& plan;
  const std::vector<engine::Properties> claims;
  PerThread<Flow> flows;

 private:
  std::atomic<bool> reported_ = false;
  std::optional<Failure> violation_;
};

/// Watches one invariant over the runs of one plan. To add one, derive from this and list it in invariants.h.
class Checker : public engine::Observer {
 public:
  explicit Checker(Audit& audit) : audit_(audit), plan_(audit.plan) {}

  virtual void start_run() {}
  /// A call of `cancel` has returned, on a thread that is no task.
  virtual void on_cancel() {}
  /// No task runs any more.
  virtual void finish_run(Ending /*ending*/) {}

 protected:
  Audit& audit_;
  const engine::PreparedPlan& plan_;
};

}  // namespace reweave::props
