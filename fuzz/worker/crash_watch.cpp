#include "fuzz/worker/crash_watch.h"

#include <execinfo.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

// These handlers allocate, which no handler may. They run only in a process that is about to end, and under a deadline.

namespace reweave::fuzz {
namespace {

constexpr int seconds_to_call_a_hang = 60;

Worker* watched_worker = nullptr;
pthread_t watched_thread;

void store_before_dying(props::FailureKind kind, const std::string& message) {
  static std::atomic_flag dying;
  if (watched_worker == nullptr || dying.test_and_set()) return;
  std::signal(SIGALRM, SIG_DFL);
  sigset_t alarm_only;
  sigemptyset(&alarm_only);
  sigaddset(&alarm_only, SIGALRM);
  pthread_sigmask(SIG_UNBLOCK, &alarm_only, nullptr);
  alarm(20);
  watched_worker->store_crash(props::make_failure(kind, message));
}

void on_uncaught_exception() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::exception& uncaught) {
    store_before_dying(props::FailureKind::crash, fmt::format("uncaught exception: {}", uncaught.what()));
  }
  std::abort();
}

/// The innermost of our functions on this thread's stack, which tells one abort from another.
std::string function_at_fault() {
  std::array<void*, 32> frames{};
  for (void* frame : std::span(frames).first(static_cast<std::size_t>(backtrace(frames.data(), frames.size())))) {
    std::array<char, 512> symbol{};
    __sanitizer_symbolize_pc(frame, "%f", symbol.data(), symbol.size());
    const std::string_view name = symbol.data();
    if (name.starts_with("reweave::") && !name.starts_with("reweave::fuzz::")) return std::string(name);
  }
  return "an unknown function";
}

void on_fatal_signal(int number) {
  store_before_dying(props::FailureKind::crash,
                     fmt::format("the process got SIG{} in {}", sigabbrev_np(number), function_at_fault()));
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// Counts ticks rather than time, so that a machine that was suspended does not seem to have hung.
void on_tick(int number) {
  static std::uint64_t last_heartbeat = 0;
  static int still_ticks = 0;
  if (pthread_equal(pthread_self(), watched_thread) == 0) {
    pthread_kill(watched_thread, number);
    return;
  }
  const std::uint64_t heartbeat = watched_worker->heartbeat();
  still_ticks = std::exchange(last_heartbeat, heartbeat) == heartbeat ? still_ticks + 1 : 0;
  if (still_ticks == seconds_to_call_a_hang)
    store_before_dying(props::FailureKind::timeout, "a run did not end within a minute");
}

void on_sanitizer_report(std::string_view summary) {
  fmt::print(stderr, "{}\n", summary);
  if (summary.find("data race") == std::string_view::npos) {
    // While shrinking, nothing is watched, and the shrinker waits for a signal.
    if (watched_worker == nullptr) std::abort();
    store_before_dying(props::FailureKind::crash, std::string(summary.substr(summary.find(' ') + 1)));
  } else if (watched_worker != nullptr) {
    static std::array<char, 512> kept{};
    if (kept.front() == '\0') summary.substr(summary.find(' ') + 1).copy(kept.data(), kept.size() - 1);
    watched_worker->note_race(kept.data());
  }
}

void stop_with_the_campaign() {
  static const pid_t campaign = getppid();
  for (const int number : {SIGTERM, SIGHUP})
    std::signal(number, [](int /*number*/) { watched_worker->request_stop(); });
  // No other signal reaches a process that is paused.
  std::signal(SIGCONT, [](int /*number*/) {
    if (getppid() != campaign) watched_worker->request_stop();
  });
  prctl(PR_SET_PDEATHSIG, SIGCONT);
}

}  // namespace

void watch_for_crashes(Worker& worker) {
  watched_worker = &worker;
  watched_thread = pthread_self();
  // Alone, a target leaves signals to libFuzzer, which then saves the input as its users expect.
  if (!worker.is_in_campaign()) return;
  for (const int number : {SIGABRT, SIGILL, SIGTRAP}) std::signal(number, on_fatal_signal);
  std::set_terminate(on_uncaught_exception);
  stop_with_the_campaign();
  std::signal(SIGALRM, on_tick);
  const itimerval every_second{{1, 0}, {1, 0}};
  setitimer(ITIMER_REAL, &every_second, nullptr);
}

}  // namespace reweave::fuzz

/// Every sanitizer ends its report with this call. libFuzzer brings one along even in the fast build, for SIGSEGV and
/// the like.
extern "C" void __sanitizer_report_error_summary(const char* error_summary) {  // NOLINT(bugprone-reserved-identifier)
  reweave::fuzz::on_sanitizer_report(error_summary);
}
