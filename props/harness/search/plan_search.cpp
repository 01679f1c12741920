#include "props/harness/search/plan_search.h"

#include <reweave/sim/run.h>

#include <algorithm>
#include <tuple>

#include "props/harness/run/diagnosis.h"
#include "props/harness/run/in_flight.h"
#include "props/harness/search/hang_watch.h"

namespace reweave::props {
namespace {

std::uint64_t next_random(std::uint64_t& state) { return scramble(state += 0x9e3779b97f4a7c15); }

/// `percent` of `runs`, with the remainder carried in `owed`.
std::uint64_t take_share(std::uint64_t runs, unsigned percent, std::uint64_t& owed) {
  owed += runs % 100 * percent;
  const std::uint64_t share = runs / 100 * percent + owed / 100;
  owed %= 100;
  return share;
}

}  // namespace

bool is_past_share(const Subject& subject, std::uint64_t work, std::uint64_t schedules) {
  constexpr std::uint64_t most_work_for_a_schedule = 2000;
  return subject.provenance() == Provenance::generated && work / most_work_for_a_schedule > schedules;
}

PlanSearch::PlanSearch(Workshop& workshop, Subject& subject, const Planned& planned, std::uint64_t seed, Report& report)
    : workshop_(workshop),
      options_(workshop.options),
      subject_(subject),
      planned_(planned),
      report_(report),
      trial_(std::make_unique<Trial>(subject, planned)),
      random_(seed),
      work_before_(report.work) {}

std::optional<Trace> PlanSearch::search() {
  constexpr std::uint64_t enough_without_threads = 4;
  const bool is_serial = planned_.prepared.task_count() == 0;
  const std::uint64_t schedules = is_serial ? std::min(options_.schedules, enough_without_threads) : options_.schedules;
  if (const auto* swept = std::get_if<SweptFaults>(&options_.faults)) {
    sweep(schedules, swept->kinds);
  } else {
    const std::uint64_t on_threads = take_share(schedules, options_.threads_percent, workshop_.owed_to_threads);
    search_simulated(schedules - on_threads);
    if (!failing_) search_on_threads(on_threads);
  }
  return report_failure();
}

std::optional<Trace> PlanSearch::run_once() {
  const Tally before = report_.tally;
  if (options_.threads_percent < 100) {
    simulate(*sim::make_strategy("random", random_), std::nullopt);
  } else if (note(trial_->run_on_threads(workshop_.threads()))) {
    unrepeatable_ = trial_->trace(*failing_);
  }
  report_.tally = before;
  return report_failure();
}

bool PlanSearch::may_proceed() {
  if (!report_.stopped && options_.proceed) report_.stopped = !options_.proceed(report_.tally);
  return !report_.stopped && !failing_;
}

bool PlanSearch::has_had_its_share() const {
  return is_past_share(subject_, report_.work - work_before_, options_.schedules);
}

std::optional<Fault> PlanSearch::next_fault() {
  if (const auto* fixed = std::get_if<FixedFaults>(&options_.faults)) {
    return fixed->faults.empty() ? std::nullopt : std::optional(fixed->faults[runs_ % fixed->faults.size()]);
  }
  if (length_ == 0 || next_random(random_) % 100 >= std::get<DrawnFaults>(options_.faults).percent) return std::nullopt;
  const std::vector<FaultKind> kinds = trial_->possible_faults();
  const FaultKind kind = kinds[next_random(random_) % kinds.size()];
  return Fault{kind, FromStep{next_random(random_) % (length_ + 1)}};
}

bool PlanSearch::note(CheckedRun run) {
  ++runs_;
  report_.work += run.length + run.rows_of_work;
  ++report_.tally.schedules;
  if (run.struck) ++report_.tally.faults;
  if (!run.fault) length_ = std::max<std::uint64_t>(run.length, 1);
  auto* inconclusive = std::get_if<Inconclusive>(&run.judgement);
  if (inconclusive != nullptr && !report_.inconclusive) report_.inconclusive = std::move(*inconclusive);
  if (run.failure() != nullptr) failing_ = std::move(run);
  return failing_.has_value();
}

bool PlanSearch::simulate(sim::Strategy& strategy, const std::optional<Fault>& fault) {
  fault_ = fault;
  const bool twice = take_share(1, options_.repeat_percent, workshop_.owed_repeats) > 0;
  CheckedRun run = twice ? trial_->simulate_twice(strategy, fault) : trial_->simulate(strategy, fault);
  if (twice) ++report_.tally.repeated;
  report_.tally.steps += run.length;
  if (options_.on_run) options_.on_run(planned_, run.outcome);
  const bool struck = run.struck;
  note(std::move(run));
  return struck;
}

void PlanSearch::search_simulated(std::uint64_t schedules) {
  if (schedules == 0) return;
  const std::unique_ptr<sim::Strategy> strategy = sim::make_strategy(options_.strategy, next_random(random_));
  for (std::uint64_t run = 0; run < schedules && !has_had_its_share() && may_proceed(); ++run) {
    simulate(*strategy, next_fault());
  }
}

void PlanSearch::sweep(std::uint64_t schedules, const std::vector<FaultKind>& kinds) {
  for (std::uint64_t schedule = 0; schedule < schedules && may_proceed(); ++schedule) {
    const std::uint64_t seed = next_random(random_);
    simulate(*sim::make_strategy(options_.strategy, seed), std::nullopt);
    for (const FaultKind kind : trial_->possible_faults()) {
      if (std::ranges::count(kinds, kind) > 0) sweep_kind(kind, seed);
    }
  }
}

void PlanSearch::sweep_kind(FaultKind kind, std::uint64_t schedule_seed) {
  // One seed gives one schedule, up to the fault.
  const auto strikes = [&](const Fault& fault) {
    return may_proceed() && simulate(*sim::make_strategy(options_.strategy, schedule_seed), fault);
  };
  if (kind == FaultKind::cancel) {
    for (std::uint64_t step = 0; strikes({kind, FromStep{step}});) ++step;
    return;
  }
  // A step may hold many chances, or none.
  for (engine::BranchId branch = 0; branch < planned_.prepared.branches().size(); ++branch) {
    for (std::uint32_t worker = 0; worker < planned_.prepared.tasks_of(branch).size; ++worker) {
      for (std::uint64_t chance = 0; strikes({kind, AtChance{{branch, worker}, chance}});) ++chance;
    }
  }
}

void PlanSearch::search_on_threads(std::uint64_t schedules) {
  constexpr std::uint64_t runs_between_questions = 32;
  length_ = 0;
  for (std::uint64_t done = 0; done < schedules && !has_had_its_share() && may_proceed();
       done += runs_between_questions) {
    run_on_threads(std::min(runs_between_questions, schedules - done));
  }
  if (failing_ && options_.threads_percent < 100) reproduce_simulated();
}

void PlanSearch::run_on_threads(std::uint64_t count) {
  const bool finished = finishes([&] {
    for (std::uint64_t run = 0; run < count && !failing_ && !has_had_its_share(); ++run) {
      fault_ = next_fault();
      ++report_.tally.on_threads;
      if (note(trial_->run_on_threads(workshop_.threads(), fault_))) unrepeatable_ = trial_->trace(*failing_);
    }
  });
  if (finished) return;
  // The hung threads sleep on these for good.
  std::ignore = workshop_.pool.release();
  std::ignore = trial_.release();
  trial_ = std::make_unique<Trial>(subject_, planned_);
  note({.judgement = make_failure(FailureKind::deadlock, "every thread is blocked, and the engine has not noticed"),
        .fault = fault_});
  unrepeatable_ = ending_in(trace_in_flight(), *failing_->failure());
}

/// A failure under the scheduler makes the better report, since it can be replayed.
void PlanSearch::reproduce_simulated() {
  constexpr std::uint64_t most_steps = 5'000'000;
  const std::optional<Fault> seen = failing_->fault;
  const std::unique_ptr<sim::Strategy> strategy = sim::make_strategy("portfolio", next_random(random_));
  std::uint64_t length = 1;
  for (std::uint64_t steps = 0; steps < most_steps; steps += length) {
    fault_ = seen ? std::optional(Fault{seen->kind, FromStep{next_random(random_) % length}}) : std::nullopt;
    CheckedRun run = trial_->simulate(*strategy, fault_);
    length = std::max(length, run.length);
    if (run.failure() == nullptr) continue;
    failing_ = std::move(run);
    unrepeatable_.reset();
    return;
  }
}

std::optional<Trace> PlanSearch::report_failure() {
  if (!failing_ || unrepeatable_) return unrepeatable_;
  unshrunk_ = trial_->trace(*failing_);
  Trace trace = options_.shrink ? trial_->trace(trial_->shrink(*failing_)) : *unshrunk_;
  diagnose(subject_, planned_, trace);
  if (options_.shrink && options_.shrink_case) return options_.shrink_case(std::move(trace));
  return trace;
}

Trace PlanSearch::trace_in_flight() const {
  if (unshrunk_) return *unshrunk_;
  Trace trace = trace_so_far(subject_, planned_);
  trace.fault = fault_;
  return trace;
}

}  // namespace reweave::props
