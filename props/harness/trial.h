#pragma once

#include <reweave/sim/outcome.h>
#include <reweave/sim/run.h>
#include <reweave/sim/strategy.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "engine/parallel/event.h"
#include "engine/parallel/worker_pool.h"
#include "props/harness/subject.h"
#include "props/trace/trace.h"

namespace reweave::props {

struct Passed {};

/// What one run says of the engine.
using Judgement = std::variant<Passed, Inconclusive, Failure>;

Verdict verdict_of(const Judgement& judgement);

struct CheckedRun {
  Judgement judgement;
  /// Empty for a run on OS threads.
  sim::Outcome outcome;
  /// The run's length, in the unit of `FromStep`.
  std::uint64_t length = 0;
  /// The run's fault, placed by where it struck if it did and is not a cancel.
  std::optional<Fault> fault;
  bool struck = false;
  /// What the operators reported, in all tasks.
  std::uint64_t rows_of_work = 0;

  const Failure* failure() const { return std::get_if<Failure>(&judgement); }
};

/// Runs one plan again and again, and judges each run by the serial plan's answer, by SQLite's and by the invariants.
/// For one thread at a time. The subject and the plan outlive it.
class Trial {
 public:
  /// `watcher`, which may be null, sees what the checkers see.
  Trial(Subject& subject, const Planned& planned, engine::Observer* watcher = nullptr);
  ~Trial();

  CheckedRun simulate(sim::Strategy& strategy, const std::optional<Fault>& fault = {});

  /// The same, and then again on the same schedule, which must give the same steps and rows.
  CheckedRun simulate_twice(sim::Strategy& strategy, const std::optional<Fault>& fault = {});

  /// Strict replay. A run that diverges is inconclusive.
  CheckedRun replay(const sim::Schedule& schedule, const std::optional<Fault>& fault = {});

  /// Guided replay, by all the schedule's events or else by its grants, sends, receives, choices and fault alone.
  CheckedRun follow(const sim::Schedule& schedule, const std::optional<Fault>& fault = {});

  /// Applies to each simulated run from now on.
  void set_breakpoint(sim::Breakpoint breakpoint);

  /// This hangs if the engine does.
  CheckedRun run_on_threads(engine::WorkerPool& pool, const std::optional<Fault>& fault = {});

  /// The simplest schedule found that fails with the same kind as `failing`, a simulated run.
  CheckedRun shrink(const CheckedRun& failing);

  /// The kinds of fault that have had a chance to strike in any run so far.
  std::vector<FaultKind> possible_faults() const;

  /// What the client got in the last run.
  std::span<const Row> rows() const;
  OutputDigest output() const;

  /// The trace of `run`, which was the last unless it failed to be repeated.
  Trace trace(const CheckedRun& run) const;

 private:
  class State;

  /// Runs the body under the scheduler in some way, such as `sim::replay`. The last call of it is the one judged.
  using Driver = std::function<sim::Outcome(const sim::Body&, const sim::RunOptions&)>;

  CheckedRun drive(const Driver& driver, const std::optional<Fault>& fault);

  std::unique_ptr<State> state_;
};

}  // namespace reweave::props
