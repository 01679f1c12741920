#include "fuzz/worker/worker.h"

#include <fmt/core.h>

#include <cstdlib>
#include <ctime>

#include "fuzz/campaign/job.h"
#include "props/shrink/shrink.h"

namespace reweave::fuzz {
namespace {

std::optional<std::filesystem::path> path_in(const char* variable) {
  const char* path = std::getenv(variable);
  return path != nullptr ? std::optional<std::filesystem::path>(path) : std::nullopt;
}

}  // namespace

Worker::Worker(const Target& target, std::string target_name, std::string build_name, props::FeatureSink feedback)
    : target_(target),
      target_name_(std::move(target_name)),
      build_name_(std::move(build_name)),
      feedback_(std::move(feedback)),
      job_(path_in(job_variable)),
      findings_(path_in(campaign_variable).value_or(".")) {}

props::Harness& Worker::harness_for(std::optional<std::string> plan) {
  if (harness_ && !plan) return *harness_;
  props::HarnessOptions options{.plan = std::move(plan), .shrink = false};
  if (std::getenv(os_threads_variable) != nullptr) options.threads_percent = 100;
  options.proceed = [this](const props::Tally& /*so_far*/) { return proceed(); };
  options.on_plan = [this](const props::Planned& planned) {
    props::add_plan_features(planned.prepared, feedback_);
    statistics_.census.add_plan(planned.prepared.plan());
  };
  options.on_run = [this](const props::Planned& planned, const sim::Outcome& outcome) {
    props::add_run_features(planned.prepared, outcome, feedback_);
    statistics_.census.add_run(outcome);
  };
  return harness_.emplace(std::move(options));
}

bool Worker::proceed() {
  ++heartbeat_;
  return !stop_requested_ && race_ == nullptr;
}

void Worker::run(Input input) {
  input_ = input;
  const std::optional<props::Report> report =
      target_.check(input, [this](auto plan) -> auto& { return harness_for(std::move(plan)); });
  if (report) {
    ++statistics_.cases;
    statistics_.schedules += report->tally.schedules;
    statistics_.inconclusive += report->verdict == props::Verdict::inconclusive ? 1 : 0;
  }
  if (const char* summary = race_) {
    // The sanitizer's summary tells one race from another. It reports each only once, so this process cannot shrink it.
    store(props::make_failure(props::FailureKind::data_race, summary), report ? report->finding : std::nullopt);
    exit_with(crash_stored_status);
  }
  if (report && report->finding) store_and_shrink(*report->finding);
  // A run that the scheduler abandons leaks its memory, so a fresh process takes over after many failures.
  constexpr std::uint64_t most_failures = 500;
  if (!proceed() || failures_ >= most_failures) exit_with(0);
  if (std::chrono::steady_clock::now() >= next_save_) save_statistics();
}

Finding Worker::store(const props::Failure& failure, const std::optional<props::Trace>& trace) {
  Finding finding = findings_.describe(failure, target_name_, build_name_);
  if (trace) findings_.offer_trace(finding, *trace);
  findings_.add(finding, as_text(input_));
  ++failures_;
  if (statistics_.hits[finding.id]++ == 0) {
    save_statistics();
    fmt::print(stderr, "{}: {}\nstored in {}\n", finding.kind, finding.message, finding.folder.string());
  }
  return finding;
}

void Worker::store_and_shrink(const props::Trace& trace) {
  const Finding finding = store(*trace.failure, trace);
  if (!finding.is_shrunk()) {
    const auto smaller =
        props::shrink(trace, {.proceed = [this](const props::Trace& /*so_far*/) { return proceed(); }});
    if (!stop_requested_) findings_.set_shrunk_trace(finding, smaller.value_or(trace));
  }
  if (!is_in_campaign()) exit_with(crash_stored_status);
}

void Worker::store_crash(const props::Failure& failure) {
  // First without the trace, since making that may fail in a process in this state.
  const Finding finding = store(failure, std::nullopt);
  if (const auto trace = harness_ ? harness_->trace_in_flight(failure) : std::nullopt)
    findings_.offer_trace(finding, *trace);
  if (is_in_campaign()) std::_Exit(crash_stored_status);
}

void Worker::save_statistics() {
  next_save_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  statistics_.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  try {
    if (job_) write_statistics(*job_, statistics_);
  } catch (const std::runtime_error&) {
    // Mere counts may be lost to a full disk. The campaign meets the same error, and ends.
    request_stop();
  }
}

void Worker::exit_with(int status) {
  save_statistics();
  // libFuzzer takes a plain exit from within a target for a crash, and saves the input.
  if (status != 0 && !is_in_campaign()) std::exit(status);
  std::_Exit(status);
}

}  // namespace reweave::fuzz
