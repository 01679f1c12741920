#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "fuzz/campaign/finding.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/programs.h"

namespace reweave::fuzz {

struct CampaignOptions {
  std::filesystem::path folder;
  /// At least one.
  std::vector<Program> programs;
  /// More time, on top of what the folder has had.
  std::chrono::duration<double> time{};
  std::uint32_t jobs = 1;
  std::uint64_t seed = 1;
  /// A folder for each target, to start a new corpus from.
  std::optional<std::filesystem::path> starting_corpus;
  /// Ends at the first finding, which is left unshrunk: for measuring the time to detection.
  bool stops_at_finding = false;
  /// Leaves every schedule to OS threads, as a baseline.
  bool os_threads = false;
};

/// Each is called on the thread that runs the campaign.
struct CampaignListener {
  /// Asked many times a second. True ends the campaign early.
  std::function<bool()> should_stop;
  std::function<void(const Finding&)> on_finding;
  /// About once a second, with the time that this run has had.
  std::function<void(std::chrono::duration<double>, const Statistics&, const Sample&)> on_progress;
};

/// Runs libFuzzer processes, which take turns by their programs' shares, and resumes what the folder already
/// holds. Whatever ends it, even SIGKILL, the folder stays whole. Throws `std::runtime_error` if the folder is in use
/// or holds something else, if a target cannot start, or if the disk fills up.
void run_campaign(const CampaignOptions& options, const CampaignListener& listener);

}  // namespace reweave::fuzz
