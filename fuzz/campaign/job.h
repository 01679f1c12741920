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
inline constexpr const char* shrink_variable = "REWEAVE_FUZZ_SHRINK";
inline constexpr const char* os_threads_variable = "REWEAVE_FUZZ_OS_THREADS";

/// Where in its job's folder a target keeps the input under way.
inline constexpr const char* last_input_name = "last-input";

/// A target's exit status after a crash that it has stored as a finding.
inline constexpr int crash_stored_status = 64;

struct JobOrder {
  Program program;
  std::filesystem::path campaign;
  std::uint64_t number = 0;
  std::uint64_t seed = 1;
  std::chrono::duration<double> length{};
  bool os_threads = false;
  /// The id of a finding to shrink, in place of fuzzing.
  std::optional<std::string> shrinks;
};

/// What libFuzzer last said of itself.
struct Pulse {
  std::uint64_t edges = 0;
  std::uint64_t features = 0;
  std::uint64_t resident_mb = 0;
};

/// One libFuzzer process, for one slice of a campaign's time.
class Job {
 public:
  explicit Job(JobOrder order);

  const JobOrder& order() const { return order_; }
  std::chrono::duration<double> age() const { return std::chrono::steady_clock::now() - started_; }

  /// Asks it to end after the run under way. If it does not, `poll` kills it.
  void stop();

  /// Stops it when its time is up. Returns whether it has ended.
  bool poll();

  /// Once it has ended. A death that the target could not store, as when memory runs out, is stored here.
  /// Throws `std::runtime_error` if it died on no input, which means that it cannot run at all.
  void store_any_death(const Findings& findings);

  Pulse pulse() const;

 private:
  std::string log_tail() const;

  JobOrder order_;
  std::filesystem::path folder_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::optional<std::chrono::duration<double>> stopped_at_;
  Process process_;
};

}  // namespace reweave::fuzz
