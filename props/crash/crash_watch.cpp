#include "props/crash/crash_watch.h"

#include <unistd.h>

#include <sys/time.h>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace reweave::props {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM};

const CrashWatch::LastWords* current_last_words = nullptr;

void on_crash(int signal) {
  constexpr unsigned most_seconds = 10;
  ::alarm(most_seconds);
  (*current_last_words)(
      make_failure(signal == SIGVTALRM ? FailureKind::timeout : FailureKind::crash, ::strsignal(signal)));
  std::fflush(nullptr);
  std::_Exit(CrashWatch::exit_status);
}

void set_cpu_timer(std::chrono::seconds time) {
  const itimerval timer{.it_value = {.tv_sec = time.count()}};
  ::setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

}  // namespace

SignalStack::SignalStack() : memory_(std::size_t{1} << 20) {
  const stack_t stack{.ss_sp = memory_.data(), .ss_size = memory_.size()};
  ::sigaltstack(&stack, &former_);
}

SignalStack::~SignalStack() { ::sigaltstack(&former_, nullptr); }

CrashWatch::CrashWatch(LastWords last_words, std::chrono::seconds cpu_time) : last_words_(std::move(last_words)) {
  current_last_words = &last_words_;
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (const int signal : crash_signals) ::sigaction(signal, &action, &former_actions_.emplace_back());
  set_cpu_timer(cpu_time);
}

CrashWatch::~CrashWatch() {
  set_cpu_timer({});
  for (std::size_t i = 0; i < crash_signals.size(); ++i) ::sigaction(crash_signals[i], &former_actions_[i], nullptr);
}

}  // namespace reweave::props

// NOLINTBEGIN(bugprone-reserved-identifier)

/// A report, of undefined behaviour too, then ends in a signal, which a watch sees.
extern "C" const char* __asan_default_options() { return "abort_on_error=1"; }

/// With a shorter history, ThreadSanitizer silently drops a race whose first access lies far back. The status is that
/// of any other failure found. Last words allocate in a handler on purpose, and a report of each would cost the trace.
extern "C" const char* __tsan_default_options() { return "history_size=128:exitcode=1:report_signal_unsafe=0"; }

// NOLINTEND(bugprone-reserved-identifier)
