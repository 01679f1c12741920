#include "props/suites/runner.h"

#include <reweave/sim/explore.h>

#include <sstream>
#include <utility>

namespace reweave::props {
namespace {

constexpr std::uint64_t schedules_for_a_model = 50;

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back("  " + line);
  return lines;
}

sim::Result explore_model(const ModelProperty& property, Choices& choices, bool shrink_schedule) {
  const std::uint64_t seed = choices.seed();
  return sim::explore({.schedules = schedules_for_a_model, .seed = seed, .shrink = shrink_schedule},
                      property.draw(choices));
}

}  // namespace

Summary& Summary::operator+=(const Summary& other) {
  cases += other.cases;
  failed += other.failed;
  queries += other.queries;
  empty += other.empty;
  inconclusive += other.inconclusive;
  add_counts(reasons, other.reasons);
  tally += other.tally;
  census += other.census;
  return *this;
}

std::optional<FailedCase> SuiteRunner::run(const Suite& suite, const Stream& stream) {
  ++summary_.cases;
  return std::visit([&](const auto& property) { return check(property, stream); }, suite.property);
}

Summary SuiteRunner::take_summary() { return std::exchange(summary_, {}); }

FailedCase SuiteRunner::finding_in_flight(const Failure& failure) const {
  FailedCase finding{std::string(name_of(failure.kind)), describe(failure)};
  for (const auto& [emphasis, harness] : harnesses_) {
    if (!finding.trace) finding.trace = harness.trace_in_flight(failure);
  }
  return finding;
}

Harness& SuiteRunner::harness_for(Emphasis emphasis) {
  if (const auto made = harnesses_.find(emphasis); made != harnesses_.end()) return made->second;
  HarnessOptions options{.shrink = false, .proceed = [this](const Tally&) { return options_.proceed(); }};
  if (emphasis == Emphasis::faults) options.faults = DrawnFaults{90};
  if (emphasis == Emphasis::repeats) options.repeat_percent = 100;
  if (emphasis == Emphasis::os_threads) options.threads_percent = 25;
  summary_.census.observe(options);
  return harnesses_.try_emplace(emphasis, std::move(options)).first->second;
}

std::optional<FailedCase> SuiteRunner::check(const QueryProperty& property, const Stream& stream) {
  Choices choices(stream);
  const std::uint64_t seed = choices.seed();
  Case generated = generate_case(choices, generate_options(property.focus));
  generated.settings.append_range(options_.settings);
  Subject subject(std::move(generated));
  const Report report = harness_for(property.emphasis).check(subject, choices, seed);
  ++summary_.queries;
  summary_.tally += report.tally;
  if (report.verdict == Verdict::inconclusive) {
    ++summary_.inconclusive;
    add_count(summary_.reasons, heading_of(*report.inconclusive));
  } else if (report.verdict == Verdict::pass && report.expected_rows == 0) {
    ++summary_.empty;
  }
  if (!report.finding) return std::nullopt;
  ++summary_.failed;
  if (!options_.is_wanted(report.finding->failure->signature)) return std::nullopt;
  Trace trace = case_shrinker(options_.shrink)(*report.finding);
  return FailedCase{std::string(name_of(trace.failure->kind)), describe(*trace.failure), std::move(trace)};
}

std::optional<FailedCase> SuiteRunner::check(const ModelProperty& property, const Stream& stream) {
  Choices choices(stream);
  const sim::Result result = explore_model(property, choices, false);
  summary_.tally += {.schedules = result.schedules, .steps = result.steps};
  for (const auto& [label, count] : result.probes) add_count(summary_.census.probes, label, count);
  if (!result.failure) return std::nullopt;
  ++summary_.failed;
  const sim::FailureKind kind = result.failure->kind;
  const std::string kind_name(sim::to_string(kind));
  if (!options_.is_wanted("model: " + (kind == sim::FailureKind::requirement ? result.failure->message : kind_name))) {
    return std::nullopt;
  }

  const auto still_fails = [&](const Stream& simpler) {
    Choices cut(simpler);
    const std::optional<sim::Failure> failure = explore_model(property, cut, false).failure;
    return failure && failure->kind == kind;
  };
  Choices simplest(shrink_stream({choices.drawn().begin(), choices.drawn().end()}, still_fails));
  const sim::Failure failure = explore_model(property, simplest, true).failure.value_or(*result.failure);
  return FailedCase{kind_name, lines_of(failure.message + '\n' + sim::describe(failure.schedule, failure.captions))};
}

}  // namespace reweave::props
