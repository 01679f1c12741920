#include "props/crash/isolation.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <system_error>

#include "props/crash/crash_watch.h"

namespace reweave::props {
namespace {

[[noreturn]] void run_as_child(const std::function<void()>& work, const std::function<Trace()>& in_flight,
                               std::chrono::seconds cpu_time, std::FILE* to_parent) noexcept {
  // None of this is safe in a handler, but if it fails or hangs the parent merely hears nothing.
  const CrashWatch watch(
      [&](const Failure& failure) { std::fputs(to_json_text(ending_in(in_flight(), failure)).c_str(), to_parent); },
      cpu_time);
  close(STDERR_FILENO);
  work();
  _exit(0);
}

}  // namespace

std::optional<Trace> trace_of_death(const std::function<void()>& work, const std::function<Trace()>& in_flight,
                                    std::chrono::seconds cpu_time) {
  std::array<int, 2> ends{};
  // Or a child that crashes would write what is buffered a second time.
  std::fflush(nullptr);
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process to shrink in");
  if (child == 0) run_as_child(work, in_flight, cpu_time, fdopen(ends[1], "w"));
  close(ends[1]);
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  const bool had_last_words = WIFEXITED(status) && WEXITSTATUS(status) == CrashWatch::exit_status;
  return had_last_words && !text.empty() ? std::optional(parse_trace(text)) : std::nullopt;
}

}  // namespace reweave::props
