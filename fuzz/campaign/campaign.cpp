#include "fuzz/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/interprocess/sync/file_lock.hpp>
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
using Seconds = std::chrono::duration<double>;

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

  void run() {
    for (Seconds next_report{}; !stopping_ || !jobs_.empty(); std::this_thread::sleep_for(20ms)) {
      stopping_ = stopping_ || elapsed() >= options_.time || listener_.should_stop() || !findings_.has_reserve();
      note_new_findings();
      tend_jobs();
      if (elapsed() < next_report) continue;
      report_progress();
      next_report = elapsed() + 1s;
    }
    note_new_findings();
    report_progress();
    if (!findings_.has_reserve())
      throw std::runtime_error("the disk is full; the findings so far are in " + options_.folder.string());
    std::filesystem::remove(options_.folder / "reserve");
  }

 private:
  Seconds elapsed() const { return std::chrono::steady_clock::now() - started_; }

  void begin() {
    std::random_device entropy;
    ledger_.identity = fmt::format("{:08x}", entropy());
    ledger_.identity += fmt::format("{:08x}", entropy());
    write_ledger(options_.folder, ledger_);
    if (!options_.starting_corpus) return;
    std::filesystem::copy(*options_.starting_corpus, options_.folder / "corpus",
                          std::filesystem::copy_options::recursive);
  }

  void resume() {
    ledger_ = read_ledger(options_.folder);
    earlier_time_ = Seconds(ledger_.seconds);
    while (!ledger_.open_jobs.empty()) close_job(ledger_.open_jobs.back());
    for (const Finding& finding : findings_.list()) known_findings_.insert(finding.id);
    if (!ledger_.timeline.empty()) latest_ = ledger_.timeline.back();
  }

  void note_new_findings() {
    for (Finding& finding : findings_.list()) {
      if (!known_findings_.insert(finding.id).second) continue;
      listener_.on_finding(finding);
      stopping_ = stopping_ || options_.stops_at_finding;
      // A target shrinks any other failure itself, but does not survive these.
      if (finding.kind == "crash" || finding.kind == "data_race") crashes_to_minimise_.push_back(std::move(finding));
    }
  }

  void tend_jobs() {
    for (auto job = jobs_.begin(); job != jobs_.end();) {
      if (stopping_) job->stop();
      if (!job->poll()) {
        ++job;
        continue;
      }
      finish(*job);
      job = jobs_.erase(job);
    }
    while (!stopping_ && jobs_.size() < options_.jobs) start_job();
  }

  void start_job() {
    JobOrder order{
        .program = next_program(options_.programs, ledger_.seconds_spent),
        .campaign = options_.folder,
        .number = ledger_.jobs_started++,
        // Short at first, so that every build soon has a turn; then long, since each start rereads the corpus.
        .length = std::clamp(std::min((earlier_time_ + elapsed()) / 4, options_.time / 8), Seconds(2), Seconds(900)),
        .os_threads = options_.os_threads};
    order.seed = props::scramble(props::scramble(options_.seed) + order.number);
    if (!crashes_to_minimise_.empty()) {
      order.minimises = std::move(crashes_to_minimise_.back());
      crashes_to_minimise_.pop_back();
      order.program =
          *std::ranges::find(options_.programs, order.minimises->target + "/" + order.minimises->build, &Program::name);
      order.length = 30s;
    }
    // Charged in advance, so that jobs which start together differ, and a program that dies at once does not take every
    // turn.
    ledger_.seconds_spent[order.program.name()] += order.length.count();
    ledger_.open_jobs.push_back(order.number);
    write_ledger(options_.folder, ledger_);
    jobs_.emplace_back(std::move(order));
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
    write_ledger(options_.folder, ledger_);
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
    write_ledger(options_.folder, ledger_);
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
  std::vector<Finding> crashes_to_minimise_;
  std::list<Job> jobs_;
  bool stopping_ = false;
};

}  // namespace

void run_campaign(const CampaignOptions& options, const CampaignListener& listener) {
  Campaign(options, listener).run();
}

}  // namespace reweave::fuzz
