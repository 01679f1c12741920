#include "fuzz/campaign/ledger.h"

#include <format>

#include "fuzz/campaign/json_file.h"

namespace reweave::props {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Census, shapes, probes)

}  // namespace reweave::props

namespace reweave::fuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Statistics, cases, schedules, inconclusive, cpu_seconds, hits, census,
                                                reasons)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, seconds, cases, edges, features, resident_mb)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ledger, version, identity, seconds, jobs_started, open_jobs, closed, seconds_spent,
                                   timeline)

namespace {

struct LedgerHeader {
  std::uint32_t version = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LedgerHeader, version)

constexpr std::string_view ledger_name = "campaign.json";
constexpr std::string_view breakdown_name = "error.txt";
constexpr std::string_view statistics_name = "statistics.json";

}  // namespace

Statistics& Statistics::operator+=(const Statistics& other) {
  cases += other.cases;
  schedules += other.schedules;
  inconclusive += other.inconclusive;
  cpu_seconds += other.cpu_seconds;
  props::add_counts(hits, other.hits);
  census += other.census;
  props::add_counts(reasons, other.reasons);
  return *this;
}

void Ledger::add_sample(const Sample& sample) {
  constexpr std::size_t most_samples = 256;
  const bool last_is_close = timeline.size() >= 2 && timeline.back().seconds - timeline[timeline.size() - 2].seconds <
                                                         sample.seconds / most_samples;
  if (last_is_close) timeline.pop_back();
  timeline.push_back(sample);
  if (timeline.size() <= most_samples) return;
  std::size_t place = 0;
  std::erase_if(timeline, [&](const Sample& /*each*/) { return place++ % 2 == 1; });
}

bool is_campaign(const std::filesystem::path& folder) { return std::filesystem::exists(folder / ledger_name); }

Ledger read_ledger(const std::filesystem::path& campaign) {
  if (const auto header = read_json_file<LedgerHeader>(campaign / ledger_name);
      header.version > Ledger::current_version) {
    throw std::runtime_error(std::format("{} has format version {}, from a later reweave; this one reads up to {}",
                                         campaign.string(), header.version, Ledger::current_version));
  }
  return read_json_file<Ledger>(campaign / ledger_name);
}

void write_ledger(const std::filesystem::path& campaign, const Ledger& ledger) {
  props::write_file(campaign / ledger_name, to_text(ledger));
}

std::string read_breakdown(const std::filesystem::path& campaign) {
  constexpr std::uint64_t most_bytes = 1 << 20;
  return exists(campaign / breakdown_name) ? props::read_file(campaign / breakdown_name, most_bytes) : "";
}

void write_breakdown(const std::filesystem::path& campaign, std::string_view error) {
  props::write_file(campaign / breakdown_name, error);
}

void clear_breakdown(const std::filesystem::path& campaign) { std::filesystem::remove(campaign / breakdown_name); }

std::filesystem::path job_folder(const std::filesystem::path& campaign, std::uint64_t job) {
  return campaign / "jobs" / std::to_string(job);
}

Statistics read_statistics(const std::filesystem::path& job) {
  return std::filesystem::exists(job / statistics_name) ? read_json_file<Statistics>(job / statistics_name)
                                                        : Statistics();
}

void write_statistics(const std::filesystem::path& job, const Statistics& statistics) {
  props::write_file(job / statistics_name, to_text(statistics));
}

Statistics total_statistics(const std::filesystem::path& campaign, const Ledger& ledger) {
  Statistics total = ledger.closed;
  for (const std::uint64_t job : ledger.open_jobs) total += read_statistics(job_folder(campaign, job));
  return total;
}

}  // namespace reweave::fuzz
