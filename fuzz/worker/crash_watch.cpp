#include "fuzz/worker/crash_watch.h"

#include <execinfo.h>
#include <pthread.h>
#include <reweave/sim/run.h>
#include <sanitizer/common_interface_defs.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <format>
#include <print>
#include <ranges>
#include <span>

#include "fuzz/campaign/job.h"
#include "sim/runtime/sanitizers.h"

// These handlers allocate, which no handler may. They run only in a process that is about to end, and under a deadline.

namespace reweave::fuzz {
namespace {

constexpr int seconds_to_call_a_hang = 60;
constexpr int seconds_to_store_a_crash = 20;

Worker* watched_worker = nullptr;
pthread_t watched_thread;
std::atomic_flag dying;

/// Ends the process by the kernel's own hand: a sanitizer may put a handler off for as long as it holds a lock.
void die_after(int seconds) {
  const itimerval once{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_REAL, &once, nullptr);
  // Ignoring it first discards a tick that is already pending.
  std::signal(SIGALRM, SIG_IGN);
  std::signal(SIGALRM, SIG_DFL);
  sigset_t alarm_only;
  sigemptyset(&alarm_only);
  sigaddset(&alarm_only, SIGALRM);
  pthread_sigmask(SIG_UNBLOCK, &alarm_only, nullptr);
}

/// `describe` gives the message, and is under the deadline too.
void store_before_dying(props::FailureKind kind, auto describe) {
  if (watched_worker == nullptr || dying.test_and_set()) return;
  die_after(seconds_to_store_a_crash);
  watched_worker->store_crash(props::make_failure(kind, describe()));
}

void on_uncaught_exception() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::exception& uncaught) {
    store_before_dying(props::FailureKind::crash,
                       [&] { return std::format("uncaught exception: {}", uncaught.what()); });
  }
  std::abort();
}

/// A thread's return addresses, innermost first.
class Stack {
 public:
  static Stack here() {
    Stack stack;
    stack.depth_ = static_cast<std::size_t>(backtrace(stack.frames_.data(), most_frames));
    return stack;
  }

  std::span<void* const> frames() const { return std::span(frames_).first(depth_); }

  /// Keeps the calls that were still under way in a `later` stack, and the function that the last of them called.
  void keep_lasting(const Stack& later) {
    // Unwinding stops short in code that has no tables for it. Of two stacks with different roots, the deeper is whole.
    if (later.depth_ == 0 || depth_ == 0 || later.frames().back() != frames().back()) {
      if (later.depth_ > depth_) *this = later;
      return;
    }
    const auto outermost_first = frames() | std::views::reverse;
    const auto differs = std::ranges::mismatch(outermost_first, later.frames() | std::views::reverse).in1;
    const auto passing = std::ranges::distance(differs, outermost_first.end()) - 1;
    if (passing <= 0) return;
    std::shift_left(frames_.begin(), frames_.end(), passing);
    depth_ -= static_cast<std::size_t>(passing);
  }

 private:
  static constexpr int most_frames = 256;

  std::array<void*, most_frames> frames_{};
  std::size_t depth_ = 0;
};

/// The innermost of our functions on the stack, which tells one abort or hang from another.
std::string function_at_fault(const Stack& stack) {
  for (void* frame : stack.frames()) {
    // A name for each function that is inlined there, innermost first, and then an empty one.
    std::array<char, 4096> names{};
    __sanitizer_symbolize_pc(frame, "%f", names.data(), names.size() - 1);
    for (std::string_view name = names.data(); !name.empty(); name = name.end() + 1) {
      const std::size_t ours = name.find("reweave::");
      if (ours < name.find("std::") && !name.substr(ours).starts_with("reweave::fuzz::")) return std::string(name);
    }
  }
  return "an unknown function";
}

void on_fatal_signal(int number) {
  store_before_dying(props::FailureKind::crash, [&] {
    return std::format("the process got SIG{} in {}", sigabbrev_np(number), function_at_fault(Stack::here()));
  });
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// Once no step has been taken for too long, the stack as far as the function that holds the endless loop.
const Stack* find_hang() {
  // A tick comes on any fiber, at any point, and would seem to race with the scheduler and with other ticks.
  const sim::Hidden hidden;
  static std::pair<std::uint64_t, std::size_t> last_progress;
  static int still_ticks = 0;
  static Stack lasting;
  // A run that takes steps is only slow: the scheduler's own limit will end it.
  const sim::Schedule* const schedule = sim::current_schedule();
  const std::pair progress(watched_worker->heartbeat(), schedule != nullptr ? schedule->steps.size() : 0);
  still_ticks = std::exchange(last_progress, progress) == progress ? still_ticks + 1 : 0;
  // Unwinding in a handler is a risk, so it waits until a hang is likely.
  constexpr int first_sample = seconds_to_call_a_hang / 2;
  if (still_ticks == first_sample) lasting = Stack::here();
  if (still_ticks > first_sample) lasting.keep_lasting(Stack::here());
  return still_ticks == seconds_to_call_a_hang ? &lasting : nullptr;
}

void on_tick(int number) {
  const int interrupted_errno = errno;
  if (pthread_equal(pthread_self(), watched_thread) == 0) {
    pthread_kill(watched_thread, number);
  } else if (const Stack* stack = find_hang()) {
    store_before_dying(props::FailureKind::timeout,
                       [&] { return "a run took no step for a minute in " + function_at_fault(*stack); });
  }
  errno = interrupted_errno;
}

void on_sanitizer_report(std::string_view summary) {
  std::println(stderr, "{}", summary);
  if (!summary.contains("data race")) {
    // While shrinking, nothing is watched, and the shrinker waits for a signal.
    if (watched_worker == nullptr) std::abort();
    store_before_dying(props::FailureKind::crash, [&] { return std::string(summary.substr(summary.find(' ') + 1)); });
  } else if (watched_worker != nullptr) {
    static std::array<char, 512> kept{};
    if (kept.front() == '\0') summary.substr(summary.find(' ') + 1).copy(kept.data(), kept.size() - 1);
    watched_worker->note_race(kept.data());
  }
}

void stop_with_the_campaign() {
  std::signal(SIGTERM, [](int /*number*/) { watched_worker->request_stop(); });
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const char* const campaign = std::getenv(parent_variable);
  const bool has_died_already = campaign != nullptr && campaign != std::to_string(getppid());
  if (has_died_already) watched_worker->request_stop();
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
  // Time is counted in ticks, so that a process which was suspended does not seem to have hung.
  // The first use loads the unwinder, which no handler may.
  Stack::here();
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
