#include "props/harness/run/judge.h"

#include <format>

#include "props/harness/run/fault_injector.h"

namespace reweave::props {
namespace {

using engine::ErrorKind;

std::string_view symptom_of(const Mismatch& rows) {
  if (!rows.misordered.empty()) return "rows are out of order";
  if (rows.actual_count < rows.expected_count) return "rows are missing";
  return rows.actual_count > rows.expected_count ? "there are too many rows" : "rows have wrong values";
}

Failure failure_of_rows(Mismatch rows, const Evidence& evidence) {
  const bool had_error = evidence.fault && error_of(*evidence.fault);
  Failure failure;
  if (evidence.violation != nullptr) {
    failure = *evidence.violation;
    // A cancel may rightly come too late to be an error.
    const bool swallowed = had_error && evidence.fault != FaultKind::cancel;
    failure.kind = swallowed ? FailureKind::swallowed_fault : FailureKind::wrong_rows;
  } else if (had_error) {
    failure =
        make_failure(FailureKind::swallowed_fault, "a fault's error was lost, and the query succeeded with wrong rows");
  } else {
    failure = make_failure(FailureKind::wrong_rows, std::string(symptom_of(rows)));
  }
  failure.rows = std::move(rows);
  return failure;
}

Judgement judge_error(const Evidence& evidence) {
  const engine::Error& error = *evidence.error;
  // A broken invariant is the likelier cause of a failed assertion, and the less likely of a deadlock.
  if (evidence.violation != nullptr && error.kind() != ErrorKind::deadlock) return *evidence.violation;
  if (is_always_a_failure(error)) return failure_of(error, evidence.waits);
  if (evidence.fault && error_of(*evidence.fault) == error.kind()) return Passed{};
  // Whether a row that overflows is reached at all depends on the plan. The other two are limits, not bugs.
  const ErrorKind kind = error.kind();
  if (kind == ErrorKind::overflow || kind == ErrorKind::unsupported || kind == ErrorKind::out_of_memory) {
    return Inconclusive{std::format("the engine gave no answer ({})", error.what()), ""};
  }
  return failure_of(error);
}

Judgement judge_rows(const Evidence& evidence, Oracle* oracle) try {
  const bool is_whole = evidence.fault != FaultKind::early_close;
  Comparison comparison = oracle != nullptr && is_whole ? oracle->compare(evidence.rows) : Match{};
  if (auto* mismatch = std::get_if<Mismatch>(&comparison)) return failure_of_rows(std::move(*mismatch), evidence);
  if (evidence.violation != nullptr) return *evidence.violation;
  if (auto* inconclusive = std::get_if<Inconclusive>(&comparison)) return std::move(*inconclusive);
  return Passed{};
} catch (const engine::Error& error) {
  Failure failure = failure_of(error);
  failure.diagnosis = "The serial plan met this, as it ran for comparison.";
  return failure;
}

}  // namespace

Judgement judge(const Evidence& evidence, Oracle* oracle) {
  if (const sim::Failure* failure = evidence.abandoned_for) {
    if (failure->kind != sim::FailureKind::step_limit) return failure_of(*failure);
    if (evidence.violation != nullptr) return *evidence.violation;
    return Inconclusive{"the run passed the scheduler's limit on steps; larger pages and packets take fewer", ""};
  }
  return evidence.error != nullptr ? judge_error(evidence) : judge_rows(evidence, oracle);
}

bool is_always_a_failure(const engine::Error& error) {
  return error.kind() == ErrorKind::deadlock || error.kind() == ErrorKind::internal;
}

Failure failure_of(const engine::Error& error, std::span<const engine::WaitEdge> waits) {
  std::string_view message = error.what();
  if (error.kind() == ErrorKind::internal) return make_failure(FailureKind::internal_error, std::string(message));
  if (error.kind() != ErrorKind::deadlock) return make_failure(FailureKind::unexpected_error, std::string(message));
  // The rest of the message only repeats the kind and the waits.
  constexpr std::string_view heading = "deadlock: ";
  if (message.starts_with(heading)) message.remove_prefix(heading.size());
  Failure failure = make_failure(FailureKind::deadlock, std::string(message.substr(0, message.find('\n'))));
  failure.waits.assign(waits.begin(), waits.end());
  return failure;
}

Failure failure_of(const sim::Failure& failure) {
  const auto headed = [&](FailureKind kind, std::string_view heading) {
    return make_failure(kind, std::format("{}\n{}", heading, failure.message));
  };
  switch (failure.kind) {
    case sim::FailureKind::deadlock:
      return headed(FailureKind::deadlock, "every thread is blocked, and the engine has not noticed");
    case sim::FailureKind::livelock:
    case sim::FailureKind::step_limit:
      return headed(FailureKind::livelock, "threads run, but the query does not end");
    case sim::FailureKind::data_race:
      return headed(FailureKind::data_race, "two threads use the same memory without synchronisation");
    case sim::FailureKind::nondeterminism:
      return headed(FailureKind::nondeterminism, "one schedule gave two different runs");
    case sim::FailureKind::unjoined_thread:
      return headed(FailureKind::left_behind, "a thread outlived its query");
    case sim::FailureKind::misuse:
      return make_failure(FailureKind::misuse, failure.message);
    case sim::FailureKind::requirement:
    case sim::FailureKind::exception:
      break;
  }
  return make_failure(FailureKind::internal_error, failure.message);
}

}  // namespace reweave::props
