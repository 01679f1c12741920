#pragma once

#include <csignal>
#include <functional>
#include <string_view>
#include <vector>

#include "cli/frame/command.h"

namespace reweave::cli {

/// While it lives, a crash or an abort calls `last_words` with the signal's description, and ends the process with the
/// status returned. If they crash too, or take ten seconds, a signal ends it. There is one watch at a time.
class CrashWatch {
 public:
  using LastWords = std::function<ExitStatus(std::string_view signal)>;

  explicit CrashWatch(LastWords last_words);
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;
  ~CrashWatch();

 private:
  LastWords last_words_;
  /// For the handler, since the crash may be an overflow of the thread's own.
  std::vector<char> stack_;
  stack_t former_stack_{};
  std::vector<struct sigaction> former_actions_;
};

}  // namespace reweave::cli
