#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "fuzz/campaign/finding.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/targets/target.h"
#include "props/harness/features.h"

namespace reweave::fuzz {

/// Runs a target's inputs in a libFuzzer process, and stores what fails as findings.
///
/// In a campaign it goes on after a finding. Alone, it stores the finding under the current folder and ends, as
/// libFuzzer expects of a target.
class Worker {
 public:
  Worker(const Target& target, Program program, props::FeatureSink feedback);

  bool is_in_campaign() const { return job_.has_value(); }

  /// If the campaign started this process to shrink a finding, does that and ends the process.
  void shrink_if_ordered();

  void run(Input input);

  /// Stores the case under way. The process must end next, which a campaign's does here.
  void store_crash(const props::Failure& failure);

  // A signal handler may call these.

  /// Ends the process after the run under way.
  void request_stop() { stop_requested_ = true; }

  /// `summary` outlives the worker. The race is stored after the run under way.
  void note_race(const char* summary) { race_ = summary; }

  /// Changes whenever the work moves on.
  std::uint64_t heartbeat() const { return heartbeat_; }

 private:
  props::Harness& harness_for(std::optional<std::string> plan);
  bool proceed();
  void wait_while_paused();
  Finding store(const props::Failure& failure, const std::optional<props::Trace>& trace);
  void save_statistics();
  [[noreturn]] void exit_with(int status);

  const Target& target_;
  Program program_;
  props::FeatureSink feedback_;
  std::optional<std::filesystem::path> job_;
  Findings findings_;
  std::optional<props::Harness> harness_;
  Input input_;
  std::optional<props::Trace> trace_of_race_;
  Statistics statistics_;
  std::uint64_t failures_ = 0;
  std::chrono::steady_clock::time_point next_save_;
  std::atomic<bool> stop_requested_ = false;
  std::atomic<const char*> race_ = nullptr;
  std::atomic<std::uint64_t> heartbeat_ = 0;
};

}  // namespace reweave::fuzz
