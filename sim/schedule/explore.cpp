#include <reweave/sim/explore.h>
#include <reweave/sim/replay.h>

#include <ostream>
#include <stdexcept>

namespace reweave::sim {
namespace {

void add_outcome(Result& result, Outcome outcome) {
  ++result.schedules;
  result.steps += outcome.steps();
  for (const ProbeCount& probe : outcome.probes) {
    const auto known = result.probes.find(probe.label);
    (known != result.probes.end() ? known : result.probes.emplace(probe.label, 0).first)->second += probe.count;
  }
  result.failure = std::move(outcome.failure);
  if (outcome.divergence && !result.failure) {
    result.failure = Failure{.kind = FailureKind::nondeterminism,
                             .message = "the run left its schedule at step " +
                                        std::to_string(outcome.divergence->step) + ": " + outcome.divergence->reason,
                             .schedule = std::move(outcome.schedule),
                             .preemptions = outcome.preemptions};
  }
}

void shrink_failure(Failure& failure, const Options& options, const Body& body) {
  // These either do not come again on a second run, or take as long as the limit allows every time.
  for (const FailureKind kind :
       {FailureKind::data_race, FailureKind::nondeterminism, FailureKind::step_limit, FailureKind::livelock}) {
    if (failure.kind == kind) return;
  }
  const auto same_failure = [&](const Outcome& outcome) {
    return outcome.failure && outcome.failure->kind == failure.kind && outcome.failure->site.line == failure.site.line;
  };
  Outcome shrunk = shrink(failure.schedule, body, same_failure, {.seed = options.seed, .run = options.run});
  if (!shrunk.divergence) failure = std::move(*shrunk.failure);
}

}  // namespace

Result explore(const Options& options, const Body& body) {
  Result result;
  if (!options.replay.empty()) {
    add_outcome(result, replay_token(options.replay, body, options.run));
    return result;
  }
  const std::unique_ptr<Strategy> strategy = options.strategy == "exhaustive"
                                                 ? make_exhaustive(options.exhaustive)
                                                 : make_strategy(options.strategy, options.seed);
  while (result.schedules < options.schedules && !result.failure && result.coverage == Coverage::partial) {
    add_outcome(result, (options.check_determinism ? run_twice : run)(*strategy, body, options.run));
    result.coverage = strategy->coverage();
  }
  if (result.failure && options.shrink) shrink_failure(*result.failure, options, body);
  return result;
}

std::ostream& operator<<(std::ostream& out, const Result& result) {
  if (result.failure) return out << "schedule " << result.schedules << " failed: " << describe(*result.failure);
  out << "no failure in " << result.schedules << " schedules";
  if (result.coverage == Coverage::complete) out << ", which cover every behaviour";
  if (result.coverage == Coverage::bounded) out << ", which cover every behaviour within the bounds";
  return out;
}

}  // namespace reweave::sim
