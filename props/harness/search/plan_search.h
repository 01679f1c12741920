#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "engine/parallel/worker_pool.h"
#include "props/harness/harness.h"
#include "props/harness/trial.h"

namespace reweave::props {

/// What the searches of one harness share.
struct Workshop {
  HarnessOptions options;
  /// Made on first use, and given up if its threads hang. Its capacity is no limit to a query that runs alone.
  std::unique_ptr<engine::WorkerPool> pool;
  /// Hundredths of a run, carried from plan to plan so that a small share of a few schedules is not rounded away.
  std::uint64_t owed_to_threads = 0;
  std::uint64_t owed_repeats = 0;

  engine::WorkerPool& threads() {
    if (!pool) pool = std::make_unique<engine::WorkerPool>(1);
    return *pool;
  }
};

/// Whether `work` is more than so many schedules of a generated case may take. A few such cases cost thousands of times
/// the usual, and would otherwise take most of a campaign. A user's case has no such bound.
bool is_past_share(const Subject& subject, std::uint64_t work, std::uint64_t schedules);

/// The inner loop: runs one plan under many schedules and faults, up to the first failure.
class PlanSearch {
 public:
  /// It adds its counts, and any reason to be inconclusive, to `report`.
  PlanSearch(Workshop& workshop, Subject& subject, const Planned& planned, std::uint64_t seed, Report& report);

  /// The trace of a failure, shrunk and diagnosed if the options say so.
  std::optional<Trace> search();

  /// The same for one run with no fault, which the counts leave out.
  std::optional<Trace> run_once();

  /// The run under way, as far as it has got; or, with its failure, the one being shrunk.
  Trace trace_in_flight() const;

 private:
  bool may_proceed();
  bool has_had_its_share() const;
  std::optional<Fault> next_fault();
  /// Takes in a run. True if it failed, and so is kept.
  bool note(CheckedRun run);
  /// True if the fault struck.
  bool simulate(sim::Strategy& strategy, const std::optional<Fault>& fault);
  void search_simulated(std::uint64_t schedules);
  void sweep(std::uint64_t schedules, const std::vector<FaultKind>& kinds);
  void sweep_kind(FaultKind kind, std::uint64_t schedule_seed);
  void search_on_threads(std::uint64_t schedules);
  void run_on_threads(std::uint64_t count);
  void reproduce_simulated();
  std::optional<Trace> report_failure();

  Workshop& workshop_;
  const HarnessOptions& options_;
  Subject& subject_;
  const Planned& planned_;
  Report& report_;
  std::unique_ptr<Trial> trial_;
  std::uint64_t random_;
  /// The case's, when this search began.
  std::uint64_t work_before_;
  std::uint64_t runs_ = 0;
  /// Of the last run without a fault.
  std::uint64_t length_ = 0;
  /// Of the latest run.
  std::optional<Fault> fault_;
  std::optional<CheckedRun> failing_;
  /// Stands for `failing_` where that ran on OS threads, and so cannot be run again.
  std::optional<Trace> unrepeatable_;
  /// Kept while shrinking, so that a crash there does not lose the finding.
  std::optional<Trace> unshrunk_;
};

}  // namespace reweave::props
