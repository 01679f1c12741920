#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/campaign/finding.h"
#include "fuzz/campaign/process.h"
#include "fuzz/campaign/programs.h"

namespace reweave::fuzz {

/// How a job tells a fuzz target where it runs. Without these, a target behaves as any libFuzzer target does.
inline constexpr const char* campaign_variable = "REWEAVE_FUZZ_CAMPAIGN";
inline constexpr const char* job_variable = "REWEAVE_FUZZ_JOB";
inline constexpr const char* parent_variable = "REWEAVE_FUZZ_PARENT";
inline constexpr const char* shrink_variable = "REWEAVE_FUZZ_SHRINK";
inline constexpr const char* os_threads_variable = "REWEAVE_FUZZ_OS_THREADS";
inline constexpr const char* stop_at_finding_variable = "REWEAVE_FUZZ_STOP_AT_FINDING";

/// Where in its job's folder a target keeps the input under way.
inline constexpr const char* last_input_name = "last-input";

/// While its job's folder has this file, a target starts no input. SIGSTOP and SIGCONT would not do, since they can
/// hang LeakSanitizer as it stops the threads itself.
inline constexpr const char* pause_name = "paused";

/// A target's exit status after a crash that it has stored as a finding.
inline constexpr int crash_stored_status = 64;

struct JobOrder {
  Program program;
  std::filesystem::path campaign;
  std::uint64_t number = 0;
  std::uint64_t seed = 1;
  /// Of its first turn.
  Seconds length{};
  bool os_threads = false;
  bool stops_at_finding = false;
  /// The id of a finding to shrink, in place of fuzzing.
  std::optional<std::string> shrinks;
};

/// The coverage that libFuzzer last reported, and the memory that it holds now.
struct Pulse {
  std::uint64_t edges = 0;
  std::uint64_t features = 0;
  std::uint64_t resident_mb = 0;
};

/// One libFuzzer process, which runs in turns. One that grows a corpus is paused between them, since a new process
/// would have to run the whole corpus again. Any other has a single turn.
class Job {
 public:
  explicit Job(JobOrder order);

  const JobOrder& order() const { return order_; }
  bool is_paused() const { return state_ == State::paused; }

  /// Gives a paused job another turn.
  void resume(Seconds length);

  /// Asks it to end after the run under way. If it does not, `poll` kills it.
  void stop();

  /// Pauses or stops it when its turn is over. Returns whether it has ended.
  bool poll();

  /// Once it has ended. A death that the target could not store, as when memory runs out, is stored here.
  /// Throws `std::runtime_error` if it died on no input, which means that it cannot run at all.
  void store_any_death(const Findings& findings);

  Pulse pulse() const;

 private:
  enum class State { running, paused, stopping };

  void enter(State state);
  void end_turn();
  std::string log_tail() const;

  JobOrder order_;
  std::filesystem::path folder_;
  State state_ = State::running;
  std::chrono::steady_clock::time_point entered_ = std::chrono::steady_clock::now();
  Seconds turn_ = order_.length;
  Seconds all_turns_ = turn_;
  Process process_;
};

}  // namespace reweave::fuzz
