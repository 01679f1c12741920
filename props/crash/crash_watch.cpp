#include "props/crash/crash_watch.h"

#include <unistd.h>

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

}  // namespace

CrashWatch::CrashWatch(LastWords last_words) : last_words_(std::move(last_words)), stack_(std::size_t{1} << 20) {
  current_last_words = &last_words_;
  const stack_t stack{.ss_sp = stack_.data(), .ss_size = stack_.size()};
  ::sigaltstack(&stack, &former_stack_);
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (const int signal : crash_signals) ::sigaction(signal, &action, &former_actions_.emplace_back());
}

CrashWatch::~CrashWatch() {
  for (std::size_t i = 0; i < crash_signals.size(); ++i) ::sigaction(crash_signals[i], &former_actions_[i], nullptr);
  ::sigaltstack(&former_stack_, nullptr);
}

}  // namespace reweave::props
