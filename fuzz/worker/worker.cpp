#include "fuzz/worker/worker.h"

#include <sys/resource.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <print>
#include <thread>

#include "fuzz/campaign/job.h"
#include "props/shrink/shrink.h"

namespace reweave::fuzz {
namespace {

std::optional<std::filesystem::path> path_in(const char* variable) {
  const char* path = std::getenv(variable);
  return path != nullptr ? std::optional<std::filesystem::path>(path) : std::nullopt;
}

props::Failure race_failure(const char* summary) { return props::make_failure(props::FailureKind::data_race, summary); }

/// A sanitizer's memory grows with every new stack that it sees. Left to reach libFuzzer's limit of 3 GB, that would
/// be blamed on whichever input came last.
bool has_grown_large() {
  constexpr long most_kilobytes = 2'000'000;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss > most_kilobytes;
}

}  // namespace

Worker::Worker(const Target& target, Program program, props::FeatureSink feedback)
    : target_(target),
      program_(std::move(program)),
      feedback_(std::move(feedback)),
      job_(path_in(job_variable)),
      findings_(path_in(campaign_variable).value_or(".")) {}

props::Harness& Worker::harness_for(std::optional<std::string> plan) {
  if (harness_ && !plan) return *harness_;
  // Most defects wait for a case of the right shape, and then show within a few schedules.
  props::HarnessOptions options{.schedules = 8, .plan = std::move(plan), .shrink = false};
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
  if (race_ != nullptr && !trace_of_race_ && harness_) trace_of_race_ = harness_->trace_in_flight(race_failure(race_));
  return !stop_requested_ && race_ == nullptr;
}

void Worker::wait_while_paused() {
  if (!job_ || !exists(*job_ / pause_name)) return;
  save_statistics();
  while (proceed() && exists(*job_ / pause_name)) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

void Worker::run(Input input) {
  input_ = input;
  // For a death that leaves no time for more, as when the kernel runs out of memory.
  if (job_) std::ofstream(*job_ / last_input_name, std::ios::binary) << as_text(input);
  const std::optional<props::Report> report =
      target_.check(input, [this](auto plan) -> auto& { return harness_for(std::move(plan)); });
  if (report) {
    ++statistics_.cases;
    statistics_.schedules += report->tally.schedules;
    if (report->verdict == props::Verdict::inconclusive) {
      ++statistics_.inconclusive;
      ++statistics_.reasons[heading_of(*report->inconclusive)];
    }
  }
  if (const char* summary = race_) {
    // The sanitizer's summary tells one race from another. The scheduler ties it to a run, unless that was on OS
    // threads.
    store(race_failure(summary), report && report->finding ? report->finding : trace_of_race_);
    exit_with(crash_stored_status);
  }
  if (report && report->finding) {
    store(*report->finding->failure, report->finding);
    if (!is_in_campaign()) exit_with(crash_stored_status);
  }
  wait_while_paused();
  // A run that the scheduler abandons leaks its memory, so a fresh process takes over after many failures.
  constexpr std::uint64_t most_failures = 500;
  if (!proceed() || failures_ >= most_failures || (is_in_campaign() && has_grown_large())) exit_with(0);
  if (std::chrono::steady_clock::now() >= next_save_) save_statistics();
}

Finding Worker::store(const props::Failure& failure, const std::optional<props::Trace>& trace) {
  Finding finding = findings_.describe(failure, program_);
  if (trace) findings_.offer_trace(finding, *trace);
  const bool is_new = findings_.add(finding, as_text(input_));
  if (is_new && std::getenv(stop_at_finding_variable) != nullptr) request_stop();
  ++failures_;
  if (statistics_.hits[finding.id]++ == 0) {
    save_statistics();
    std::println(stderr, "{}: {}\nstored in {}", finding.kind, finding.message, finding.folder.string());
  }
  return finding;
}

void Worker::shrink_if_ordered() {
  const char* id = std::getenv(shrink_variable);
  if (id == nullptr) return;
  for (const Finding& finding : findings_.list()) {
    if (finding.id != id || !finding.has_trace()) continue;
    const props::Trace found = props::read_trace(finding.trace_path());
    props::Trace smallest = props::shrink(found).value_or(found);
    // The shrinker sees only that the process died, not what the sanitizer said.
    if (found.failure->kind == props::FailureKind::crash) smallest.failure = found.failure;
    findings_.set_shrunk_trace(finding, smallest);
  }
  exit_with(0);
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
