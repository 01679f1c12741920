#include "fuzz/campaign/campaign.h"

#include <algorithm>
#include <boost/interprocess/sync/file_lock.hpp>
#include <format>
#include <fstream>
#include <list>
#include <random>
#include <set>
#include <thread>

#include "fuzz/campaign/job.h"
#include "props/choice/choices.h"

namespace reweave::fuzz {
namespace {

using namespace std::chrono_literals;

/// The system lets go of it when the process ends, however it ends.
boost::interprocess::file_lock lock_folder(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "lock";
  std::filesystem::create_directories(folder);
  if (!exists(path) && !is_campaign(folder) && !is_empty(folder)) {
    throw std::runtime_error(folder.string() + " is neither empty nor a campaign");
  }
  if (!std::ofstream(path, std::ios::app)) throw std::runtime_error("cannot write in " + folder.string());
  boost::interprocess::file_lock lock(path.c_str());
  if (!lock.try_lock()) throw std::runtime_error("another campaign is running in " + folder.string());
  return lock;
}

/// Past its bound a corpus loses its largest inputs, whose features smaller ones tend to find again.
void trim_corpus(const std::filesystem::path& corpus) {
  constexpr std::size_t most_inputs = 20'000;
  std::vector<std::pair<std::uintmax_t, std::filesystem::path>> inputs;
  std::error_code replaced_meanwhile;
  for (const auto& entry : std::filesystem::directory_iterator(corpus)) {
    inputs.emplace_back(entry.file_size(replaced_meanwhile), entry.path());
  }
  std::ranges::sort(inputs);
  for (std::size_t i = most_inputs; i < inputs.size(); ++i)
    std::filesystem::remove(inputs[i].second, replaced_meanwhile);
}

class Campaign {
 public:
  Campaign(const CampaignOptions& options, const CampaignListener& listener)
      : options_(options), listener_(listener), lock_(lock_folder(options.folder)), findings_(options.folder) {
    is_campaign(options.folder) ? resume() : begin();
    findings_.reserve_space();
  }

  void run() try {
    for (Seconds next_report{}; tend_jobs(); std::this_thread::sleep_for(10ms)) {
      if (elapsed() < next_report) continue;
      report_progress();
      next_report = elapsed() + 1s;
    }
    report_progress();
    if (!findings_.has_reserve()) {
      throw std::runtime_error("the disk is full; the findings so far are in " + options_.folder.string());
    }
    findings_.release_reserve();
  } catch (const std::runtime_error& error) {
    findings_.release_reserve();
    write_breakdown(options_.folder, error.what());
    throw;
  }

 private:
  Seconds elapsed() const { return std::chrono::steady_clock::now() - started_; }

  void begin() {
    std::random_device entropy;
    ledger_.identity = std::format("{:08x}", entropy());
    ledger_.identity += std::format("{:08x}", entropy());
    write_ledger(options_.folder, ledger_);
    if (!options_.starting_corpus) return;
    std::filesystem::copy(*options_.starting_corpus, options_.folder / "corpus",
                          std::filesystem::copy_options::recursive);
  }

  void resume() {
    ledger_ = read_ledger(options_.folder);
    clear_breakdown(options_.folder);
    earlier_time_ = Seconds(ledger_.seconds);
    while (!ledger_.open_jobs.empty()) close_job(ledger_.open_jobs.back());
    for (const Finding& finding : findings_.list()) {
      if (finding.is_shrunk() || options_.stops_at_finding) known_findings_.insert(finding.id);
    }
    if (!ledger_.timeline.empty()) latest_ = ledger_.timeline.back();
  }

  /// One turn of the loop. Returns whether any job runs.
  bool tend_jobs() {
    stopping_ = stopping_ || listener_.should_stop() || !findings_.has_reserve();
    // When the time is up, findings are still shrunk.
    const bool may_fuzz = elapsed() < options_.time;
    jobs_.remove_if([&](Job& job) {
      if (stopping_ || (!may_fuzz && !job.order().shrinks)) job.stop();
      const bool ended = job.poll();
      if (ended) finish(job);
      return ended;
    });
    note_new_findings();
    while (!stopping_ && has_room() && !shrink_orders_.empty()) {
      start_job(std::move(shrink_orders_.back()));
      shrink_orders_.pop_back();
    }
    while (!stopping_ && has_room() && may_fuzz) give_turn();
    stop_spare_jobs();
    return !jobs_.empty();
  }

  bool has_room() const { return std::ranges::count(jobs_, false, &Job::is_paused) < options_.jobs; }

  /// A paused job holds its memory, so each program keeps only one.
  void stop_spare_jobs() {
    std::set<std::string> kept;
    for (Job& job : jobs_) {
      if (job.is_paused() && !kept.insert(job.order().program.name()).second) job.stop();
    }
  }

  void note_new_findings() {
    for (const Finding& finding : findings_.list()) {
      if (!known_findings_.insert(finding.id).second) continue;
      listener_.on_finding(finding);
      stopping_ = stopping_ || options_.stops_at_finding;
      // The build that met a failure is the one that is sure to see it again.
      const auto program = std::ranges::find(options_.programs, finding.target + "/" + finding.build, &Program::name);
      if (program != options_.programs.end())
        shrink_orders_.push_back({.program = *program, .length = 2min, .shrinks = finding.id});
    }
  }

  void give_turn() {
    const Program& program = next_program(options_.programs, ledger_.seconds_spent);
    const Seconds length = turn_length(program, earlier_time_ + elapsed(), options_.time);
    // Charged in advance, so that jobs which start together differ, and a program that dies at once does not take every
    // turn.
    ledger_.seconds_spent[program.name()] += length.count();
    const auto paused = std::ranges::find_if(
        jobs_, [&](const Job& job) { return job.is_paused() && job.order().program.name() == program.name(); });
    if (paused != jobs_.end()) return paused->resume(length);
    start_job({.program = program,
               .length = length,
               .os_threads = options_.os_threads,
               .stops_at_finding = options_.stops_at_finding});
  }

  void start_job(JobOrder order) {
    order.campaign = options_.folder;
    order.number = ledger_.jobs_started++;
    order.seed = props::scramble(props::scramble(options_.seed) + order.number);
    ledger_.open_jobs.push_back(order.number);
    save_ledger();
    jobs_.emplace_back(std::move(order));
  }

  /// On a full disk this gives up the reserve, which leaves the jobs room to store their findings as the campaign ends.
  void save_ledger() {
    try {
      write_ledger(options_.folder, ledger_);
    } catch (const std::runtime_error&) {
      findings_.release_reserve();
      write_ledger(options_.folder, ledger_);
    }
  }

  void finish(Job& job) {
    take_pulse(job);
    job.store_any_death(findings_);
    close_job(job.order().number);
    trim_corpus(options_.folder / "corpus" / job.order().program.target);
  }

  void close_job(std::uint64_t number) {
    const std::filesystem::path folder = job_folder(options_.folder, number);
    ledger_.closed += read_statistics(folder);
    std::erase(ledger_.open_jobs, number);
    save_ledger();
    std::filesystem::remove_all(folder);
  }

  void take_pulse(const Job& job) {
    const Pulse pulse = job.pulse();
    latest_.resident_mb = std::max(latest_.resident_mb, pulse.resident_mb);
    if (job.order().program.name() != options_.programs.front().name()) return;
    latest_.edges = std::max(latest_.edges, pulse.edges);
    latest_.features = std::max(latest_.features, pulse.features);
  }

  void report_progress() {
    if (!jobs_.empty()) latest_.resident_mb = 0;
    for (const Job& job : jobs_) take_pulse(job);
    const Statistics totals = total_statistics(options_.folder, ledger_);
    latest_.seconds = ledger_.seconds = (earlier_time_ + elapsed()).count();
    latest_.cases = totals.cases;
    ledger_.add_sample(latest_);
    save_ledger();
    listener_.on_progress(elapsed(), totals, latest_);
  }

  const CampaignOptions& options_;
  const CampaignListener& listener_;
  boost::interprocess::file_lock lock_;
  Findings findings_;
  Ledger ledger_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Seconds earlier_time_{};
  Sample latest_;
  std::set<std::string> known_findings_;
  std::vector<JobOrder> shrink_orders_;
  std::list<Job> jobs_;
  bool stopping_ = false;
};

}  // namespace

void run_campaign(const CampaignOptions& options, const CampaignListener& listener) {
  Campaign(options, listener).run();
}

}  // namespace reweave::fuzz
