#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "props/harness/census.h"

namespace reweave::fuzz {

/// Work done, by one job or by many.
struct Statistics {
  std::uint64_t cases = 0;
  std::uint64_t schedules = 0;
  std::uint64_t inconclusive = 0;
  double cpu_seconds = 0;
  /// How often each finding was met, by id.
  props::Counts hits;
  props::Census census;
  /// Why cases were inconclusive.
  props::Counts reasons;

  Statistics& operator+=(const Statistics& other);
};

/// The campaign at one moment. The coverage is libFuzzer's, of the target for plans.
struct Sample {
  double seconds = 0;
  std::uint64_t cases = 0;
  std::uint64_t edges = 0;
  std::uint64_t features = 0;
  /// Of the largest job.
  std::uint64_t resident_mb = 0;
};

/// A campaign's record of itself, in `campaign.json`.
struct Ledger {
  static constexpr std::uint32_t current_version = 1;

  std::uint32_t version = current_version;
  /// Drawn when the folder is made. A copy of the folder has the same, and so is not counted twice.
  std::string identity;
  double seconds = 0;
  std::uint64_t jobs_started = 0;
  /// Jobs whose statistics still lie in files of their own.
  std::vector<std::uint64_t> open_jobs;
  /// Of the other jobs.
  Statistics closed;
  /// By `target/build`.
  std::map<std::string, double> seconds_spent;
  std::vector<Sample> timeline;

  /// Thins the timeline as it grows, so that it stays small.
  void add_sample(const Sample& sample);
};

bool is_campaign(const std::filesystem::path& folder);

/// Throws `std::runtime_error` for one that is damaged, or from a later release.
Ledger read_ledger(const std::filesystem::path& campaign);
void write_ledger(const std::filesystem::path& campaign, const Ledger& ledger);

/// The error that ended the campaign's last run, such as a target that cannot start. Empty if there was none.
std::string read_breakdown(const std::filesystem::path& campaign);
void write_breakdown(const std::filesystem::path& campaign, std::string_view error);
void clear_breakdown(const std::filesystem::path& campaign);

/// Where a job keeps its log, its statistics and its scratch files while it is open.
std::filesystem::path job_folder(const std::filesystem::path& campaign, std::uint64_t job);

/// Empty if the job has written none.
Statistics read_statistics(const std::filesystem::path& job);
void write_statistics(const std::filesystem::path& job, const Statistics& statistics);

/// Of the closed jobs and the open ones.
Statistics total_statistics(const std::filesystem::path& campaign, const Ledger& ledger);

}  // namespace reweave::fuzz
