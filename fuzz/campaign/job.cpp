#include "fuzz/campaign/job.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <format>
#include <fstream>
#include <random>

#include "fuzz/campaign/ledger.h"
#include "props/io/files.h"

namespace reweave::fuzz {
namespace {

namespace fs = std::filesystem;

/// Copies some of the corpus to `sample`, which is small enough for a slow build to get through.
void sample_corpus(const fs::path& corpus, const fs::path& sample, const JobOrder& order) {
  constexpr double inputs_a_second = 5;
  std::vector<fs::path> inputs(fs::directory_iterator(corpus), fs::directory_iterator{});
  std::shuffle(inputs.begin(), inputs.end(), std::mt19937_64(order.seed));
  inputs.resize(std::min(inputs.size(), static_cast<std::size_t>(order.length.count() * inputs_a_second)));
  fs::create_directories(sample);
  for (const fs::path& input : inputs) {
    std::error_code replaced_meanwhile;
    fs::copy_file(input, sample / input.filename(), replaced_meanwhile);
  }
}

/// Makes the job's folder, and returns its command line.
std::vector<std::string> prepare_job(const JobOrder& order, const fs::path& folder) {
  fs::path corpus = order.campaign / "corpus" / order.program.target;
  fs::create_directories(corpus);
  fs::create_directories(folder);
  // The target watches for hangs itself, so that it can write their traces.
  std::vector<std::string> command{
      order.program.path,   std::format("-seed={}", order.seed % UINT32_MAX + 1),
      "-timeout=0",         "-handle_term=0",
      "-print_funcs=0",     "-report_slow_units=1000000",
      "-rss_limit_mb=3000", std::format("-exact_artifact_path={}", (folder / last_input_name).string())};
  if (order.shrinks) return command;
  if (!order.program.grows_corpus) {
    sample_corpus(corpus, folder / "corpus", order);
    corpus = folder / "corpus";
  }
  command.push_back(corpus);
  return command;
}

std::vector<std::string> environment_of(const JobOrder& order, const fs::path& folder) {
  std::vector<std::string> variables{std::format("{}={}", campaign_variable, fs::absolute(order.campaign).string()),
                                     std::format("{}={}", job_variable, fs::absolute(folder).string()),
                                     std::format("{}={}", parent_variable, getpid())};
  if (order.os_threads) variables.push_back(std::format("{}=1", os_threads_variable));
  if (order.stops_at_finding) variables.push_back(std::format("{}=1", stop_at_finding_variable));
  if (order.shrinks) variables.push_back(std::format("{}={}", shrink_variable, *order.shrinks));
  return variables;
}

std::uint64_t number_after_last(std::string_view label, std::string_view text) {
  std::uint64_t number = 0;
  if (const std::size_t place = text.rfind(label); place != std::string_view::npos) {
    std::from_chars(text.data() + place + label.size(), text.data() + text.size(), number);
  }
  return number;
}

}  // namespace

Job::Job(JobOrder order)
    : order_(std::move(order)),
      folder_(job_folder(order_.campaign, order_.number)),
      process_(prepare_job(order_, folder_), environment_of(order_, folder_), folder_ / "log") {}

void Job::enter(State state) {
  state_ = state;
  entered_ = std::chrono::steady_clock::now();
  if (state == State::stopping) process_.signal(SIGTERM);
  if (state == State::paused) std::ofstream(folder_ / pause_name).close();
  if (state == State::running) fs::remove(folder_ / pause_name);
}

void Job::resume(Seconds length) {
  turn_ = length;
  all_turns_ += length;
  enter(State::running);
}

void Job::stop() {
  if (state_ != State::stopping) enter(State::stopping);
}

void Job::end_turn() {
  // A fresh process takes over now and then, which bounds the memory that libFuzzer holds.
  const bool goes_on = order_.program.grows_corpus && !order_.shrinks && all_turns_ < longest_turn;
  enter(goes_on ? State::paused : State::stopping);
}

bool Job::poll() {
  // Longer than a target takes to call a run hung and store its trace.
  constexpr Seconds patience(150);
  const Seconds in_state = std::chrono::steady_clock::now() - entered_;
  if (state_ == State::stopping && in_state > patience) process_.signal(SIGKILL);
  if (state_ == State::running && in_state >= turn_) end_turn();
  return process_.poll().has_value();
}

void Job::store_any_death(const Findings& findings) {
  const int status = *process_.poll();
  const bool stopped_as_it_began = state_ == State::stopping && status == 128 + SIGTERM;
  if (status == 0 || status == crash_stored_status || stopped_as_it_began || order_.shrinks) return;
  const std::string tail = log_tail();
  if (!fs::exists(folder_ / last_input_name)) {
    throw std::runtime_error(std::format("{} ended with status {}:\n{}", order_.program.path.string(), status, tail));
  }
  const std::size_t summary = tail.rfind("SUMMARY: ");
  const std::string cause = summary == std::string::npos ? std::format("the process ended with status {}", status)
                                                         : tail.substr(summary, tail.find('\n', summary) - summary);
  findings.add(findings.describe(props::make_failure(props::FailureKind::crash, cause), order_.program),
               props::read_file(folder_ / last_input_name, props::max_trace_bytes));
}

Pulse Job::pulse() const {
  const std::string tail = log_tail();
  return {number_after_last(" cov: ", tail), number_after_last(" ft: ", tail), process_.resident_bytes() >> 20};
}

std::string Job::log_tail() const {
  constexpr std::streamoff most_bytes = 2048;
  std::ifstream log(folder_ / "log", std::ios::binary | std::ios::ate);
  log.seekg(std::max<std::streamoff>(std::streamoff(log.tellg()) - most_bytes, 0));
  return {std::istreambuf_iterator<char>(log), {}};
}

}  // namespace reweave::fuzz
