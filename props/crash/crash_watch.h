#pragma once

#include <csignal>
#include <functional>
#include <vector>

#include "props/trace/failure.h"

namespace reweave::props {

/// While it lives, a crash, an abort or the end of the CPU timer calls `last_words` with that failure, and then ends
/// the process with `exit_status`. If they crash too, or take ten seconds, a signal ends it. There is one watch at a
/// time.
class CrashWatch {
 public:
  using LastWords = std::function<void(const Failure&)>;

  /// The same as for any other failure found.
  static constexpr int exit_status = 1;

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

}  // namespace reweave::props
