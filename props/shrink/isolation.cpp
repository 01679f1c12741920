#include "props/shrink/isolation.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <vector>

namespace reweave::props {
namespace {

/// Set only in the child, for its signal handler.
const std::function<Trace()>* dying_trace = nullptr;
std::FILE* to_parent = nullptr;

/// It is not safe in a handler, but if it fails or hangs the parent merely hears nothing.
void send_last_trace(int signal) {
  constexpr unsigned seconds_for_last_words = 10;
  alarm(seconds_for_last_words);
  Trace trace = (*dying_trace)();
  trace.verdict = Verdict::fail;
  trace.failure = make_failure(signal == SIGVTALRM ? FailureKind::timeout : FailureKind::crash, strsignal(signal));
  std::fputs(to_json_text(trace).c_str(), to_parent);
  std::fflush(to_parent);
  _exit(0);
}

[[noreturn]] void run_as_child(const std::function<void()>& work, std::chrono::seconds cpu_time) noexcept {
  std::vector<char> stack(std::size_t{1} << 20);
  const stack_t alternative{.ss_sp = stack.data(), .ss_size = stack.size()};
  sigaltstack(&alternative, nullptr);
  struct sigaction action{};
  action.sa_handler = send_last_trace;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM}) sigaction(signal, &action, nullptr);
  const itimerval limit{.it_value = {.tv_sec = cpu_time.count()}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  close(STDERR_FILENO);
  work();
  _exit(0);
}

}  // namespace

std::optional<Trace> trace_of_death(const std::function<void()>& work, const std::function<Trace()>& in_flight,
                                    std::chrono::seconds cpu_time) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process to shrink in");
  if (child == 0) {
    dying_trace = &in_flight;
    to_parent = fdopen(ends[1], "w");
    run_as_child(work, cpu_time);
  }
  close(ends[1]);
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return status == 0 && !text.empty() ? std::optional(parse_trace(text)) : std::nullopt;
}

}  // namespace reweave::props
