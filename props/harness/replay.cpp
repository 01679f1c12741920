#include "props/harness/replay.h"

#include <reweave/sim/replay.h>

#include <format>

#include "engine/data/error.h"
#include "props/harness/run/diagnosis.h"
#include "props/harness/run/judge.h"
#include "props/harness/trial.h"

namespace reweave::props {
namespace {

/// Calls `use` with the subject of `trace`, and makes every refusal of its case a `BadTrace`.
template <class Use>
auto with_subject(const Trace& trace, Use use) {
  try {
    Subject subject(trace);
    return use(subject);
  } catch (const engine::Error& error) {
    throw BadTrace(std::format("the trace's case cannot be run: {}", error.what()));
  } catch (const SqliteError& error) {
    throw BadTrace(std::format("SQLite refuses the trace's query: {}", error.what()));
  }
}

/// The plan that the trace's recipe gives today, or the trace of the planner's failure.
std::variant<Planned, Trace> plan_again(const Trace& trace, Subject& subject) {
  const engine::Settings settings = subject.settings();
  if (trace.recipe.kind == Recipe::Kind::given) return subject.load_plan(settings, trace.plan);
  try {
    return subject.plan(settings, trace.recipe);
  } catch (const engine::Error& error) {
    // A query that SQLite refuses too is no failure of the engine's.
    subject.oracle();
    return ending_in(subject.start_trace(settings, trace.recipe), failure_of(error));
  }
}

std::optional<Inconclusive> inconclusive_of(const CheckedRun& run) {
  const auto* inconclusive = std::get_if<Inconclusive>(&run.judgement);
  return inconclusive != nullptr ? std::optional(*inconclusive) : std::nullopt;
}

/// A failure on OS threads that was not recorded has no steps to follow.
bool is_unrecorded(const Trace& trace) {
  return trace.scheduler == Scheduler::os_threads && trace.schedule.steps.empty() && trace.failure;
}

/// The run that follows the trace best. It sets the mode, and adds the reason for each that was given up.
CheckedRun follow_trace(const Trace& trace, Trial& trial, Replay& result) {
  const auto note_divergence = [&](const sim::Divergence& divergence) {
    result.divergences.push_back(
        std::format("{} replay diverged at step {}: {}", name_of(result.mode), divergence.step, divergence.reason));
  };
  CheckedRun run = trial.replay(trace.schedule, trace.fault);
  if (run.outcome.divergence) {
    note_divergence(*run.outcome.divergence);
  } else if (trace.schedule.complete && trace.output && *trace.output != trial.output()) {
    note_divergence({run.length, "the rows are not the trace's"});
  } else {
    return run;
  }
  result.mode = ReplayMode::guided;
  run = trial.follow(trace.schedule, trace.fault);
  if (run.outcome.divergence) note_divergence(*run.outcome.divergence);
  return run;
}

Replay replay_plan(const Trace& trace, Subject& subject, const Planned& planned, const ReplayOptions& options) {
  Trial trial(subject, planned);
  trial.set_breakpoint(options.breakpoint);
  Replay result;
  const CheckedRun run = follow_trace(trace, trial, result);
  result.trace = trial.trace(run);
  result.rows.assign(trial.rows().begin(), trial.rows().end());
  if (is_unrecorded(trace) && run.failure() == nullptr) {
    result.divergences.emplace_back("the trace failed on OS threads without a recording, so it has no steps to follow");
  } else if (!run.outcome.divergence) {
    result.verdict = verdict_of(run.judgement);
    result.inconclusive = inconclusive_of(run);
    diagnose(subject, planned, result.trace);
  }
  return result;
}

}  // namespace

Replay replay(const Trace& trace, const ReplayOptions& options) {
  return with_subject(trace, [&](Subject& subject) -> Replay {
    if (!trace.plan.empty()) return replay_plan(trace, subject, subject.plan_of(trace), options);
    std::variant<Planned, Trace> planned = plan_again(trace, subject);
    if (auto* failed = std::get_if<Trace>(&planned)) return {.verdict = Verdict::fail, .trace = std::move(*failed)};
    return replay_plan(trace, subject, std::get<Planned>(planned), options);
  });
}

std::vector<NarratedStep> narrate(const Trace& trace) {
  if (trace.schedule.events.empty()) return {};
  return with_subject(trace,
                      [&](Subject& subject) { return narrate(trace.schedule, subject.plan_of(trace).prepared); });
}

NearbySearch search_nearby(const Trace& trace, Subject& subject, const Planned& planned, std::uint64_t schedules,
                           std::uint64_t seed) {
  Trial trial(subject, planned);
  const std::unique_ptr<sim::Strategy> strategy = sim::make_nearby(trace.schedule, seed);
  const bool needs_two_runs = trace.failure && trace.failure->kind == FailureKind::nondeterminism;
  NearbySearch search;
  while (search.schedules < schedules && !search.finding) {
    const CheckedRun run =
        needs_two_runs ? trial.simulate_twice(*strategy, trace.fault) : trial.simulate(*strategy, trace.fault);
    ++search.schedules;
    if (run.failure() != nullptr) search.finding = trial.trace(run);
    if (!search.inconclusive) search.inconclusive = inconclusive_of(run);
  }
  return search;
}

NearbySearch check_regression(const Trace& trace, std::uint64_t schedules, std::uint64_t seed) {
  return with_subject(trace, [&](Subject& subject) -> NearbySearch {
    std::variant<Planned, Trace> planned = plan_again(trace, subject);
    if (auto* failed = std::get_if<Trace>(&planned)) return {.finding = std::move(*failed)};
    return search_nearby(trace, subject, std::get<Planned>(planned), schedules, seed);
  });
}

std::optional<Trace> shrink_schedule(const Trace& trace) {
  if (trace.plan.empty()) {
    Replay replayed = replay(trace);
    return replayed.verdict == Verdict::fail ? std::optional(std::move(replayed.trace)) : std::nullopt;
  }
  return with_subject(trace, [&](Subject& subject) -> std::optional<Trace> {
    const Planned planned = subject.plan_of(trace);
    Trial trial(subject, planned);
    Replay unused;
    const CheckedRun run = follow_trace(trace, trial, unused);
    if (run.failure() == nullptr) return std::nullopt;
    Trace shrunk = trial.trace(trial.shrink(run));
    diagnose(subject, planned, shrunk);
    return shrunk;
  });
}

}  // namespace reweave::props
