#include "props/suites/campaign.h"

#include <atomic>
#include <condition_variable>
#include <ctime>
#include <exception>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>
#include <utility>
#include "props/crash/crash_watch.h"

namespace reweave::props {
namespace {

/// A case that a job is running, where a crash handler can find it.
class RunningCase {
 public:
  RunningCase(const SuiteRunner& runner, const Suite& suite, std::uint64_t seed)
      : runner_(runner), suite_(suite), seed_(seed) {
    latest = on_this_thread = this;
  }
  RunningCase(const RunningCase&) = delete;
  RunningCase& operator=(const RunningCase&) = delete;

  ~RunningCase() {
    const RunningCase* self = std::exchange(on_this_thread, nullptr);
    latest.compare_exchange_strong(self, nullptr);
  }

  static std::optional<CampaignFinding> find(const Failure& failure) {
    const RunningCase* running = on_this_thread != nullptr ? on_this_thread : latest.load();
    if (running == nullptr) return std::nullopt;
    return CampaignFinding{&running->suite_, running->seed_, running->runner_.finding_in_flight(failure)};
  }

 private:
  static inline thread_local const RunningCase* on_this_thread = nullptr;
  static inline std::atomic<const RunningCase*> latest = nullptr;

  const SuiteRunner& runner_;
  const Suite& suite_;
  std::uint64_t seed_;
};

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

class Campaign {
 public:
  explicit Campaign(const CampaignOptions& options) : options_(options), jobs_running_(options.jobs) {}

  Summary run(const CampaignListener& listener) {
    std::vector<std::jthread> jobs;
    jobs.reserve(options_.jobs);
    for (std::uint32_t job = 0; job < options_.jobs; ++job) jobs.push_back(start_job());
    for (;;) {
      std::unique_lock lock(mutex_);
      const bool ended =
          job_ended_.wait_for(lock, std::chrono::milliseconds(100), [this] { return jobs_running_ == 0; });
      const std::vector<CampaignFinding> findings = std::exchange(findings_, {});
      Summary summary = summary_;
      if (error_) std::rethrow_exception(error_);
      lock.unlock();

      for (const CampaignFinding& finding : findings) listener.on_finding(finding);
      if (ended) return summary;
      listener.on_progress(summary);
    }
  }

 private:
  std::jthread start_job() try {
    return std::jthread([this](const std::stop_token& abandoned) { run_job(abandoned); });
  } catch (const std::system_error&) {
    throw std::runtime_error("the system refuses another thread; ask for fewer jobs");
  }

  bool is_over() const {
    const bool out_of_time = options_.time && std::chrono::steady_clock::now() - start_ >= *options_.time;
    return out_of_time || options_.stop.stop_requested() || ending_;
  }

  const Suite& suite_for(std::uint64_t seed) const {
    std::uint64_t total = 0;
    for (const Suite* suite : options_.suites) total += suite->weight;
    std::uint64_t point = scramble(seed) % total;
    auto suite = options_.suites.begin();
    for (; point >= (*suite)->weight; ++suite) point -= (*suite)->weight;
    return **suite;
  }

  /// Whether this is the first failure of its sort, and so to be shrunk and reported.
  bool claim(const std::string& signature) {
    const std::lock_guard lock(mutex_);
    if (ending_) return false;
    ending_ = !options_.keep_going;
    return signatures_.insert(signature).second;
  }

  void run_cases(const std::stop_token& abandoned) {
    const auto proceed = [&] { return !is_over() && !abandoned.stop_requested(); };
    const auto keep_shrinking = [&](const Trace&) {
      return !options_.stop.stop_requested() && !abandoned.stop_requested();
    };
    std::chrono::nanoseconds case_start{};
    const auto proceed_with_case = [&] {
      return proceed() && (!options_.time_for_a_case || thread_cpu_time() - case_start < *options_.time_for_a_case);
    };
    SuiteRunner runner({.proceed = proceed_with_case,
                        .is_wanted = [this](const std::string& signature) { return claim(signature); },
                        .shrink = {.proceed = keep_shrinking},
                        .settings = options_.settings});
    for (std::uint64_t index = next_case_++; proceed() && index < options_.cases.value_or(index + 1);
         index = next_case_++) {
      const std::uint64_t seed = options_.seed + index;
      const Suite& suite = suite_for(seed);
      case_start = thread_cpu_time();
      const RunningCase running(runner, suite, seed);
      std::optional<FailedCase> finding = runner.run(suite, draw_stream(seed));
      const std::lock_guard lock(mutex_);
      summary_ += runner.take_summary();
      if (finding) findings_.push_back({&suite, seed, std::move(*finding)});
    }
  }

  void run_job(const std::stop_token& abandoned) {
    std::exception_ptr error;
    try {
      const SignalStack for_crashes;
      run_cases(abandoned);
    } catch (...) {
      error = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    if (error) error_ = error;
    --jobs_running_;
    job_ended_.notify_one();
  }

  const CampaignOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<std::uint64_t> next_case_ = 0;
  std::atomic<bool> ending_ = false;

  std::mutex mutex_;
  std::condition_variable job_ended_;
  std::uint32_t jobs_running_;
  Summary summary_;
  std::set<std::string> signatures_;
  std::vector<CampaignFinding> findings_;
  std::exception_ptr error_;
};

}  // namespace

std::optional<CampaignFinding> case_in_flight(const Failure& failure) { return RunningCase::find(failure); }

Summary run_campaign(const CampaignOptions& options, const CampaignListener& listener) {
  return Campaign(options).run(listener);
}

}  // namespace reweave::props
