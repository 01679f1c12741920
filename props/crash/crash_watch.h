#pragma once

#include <chrono>
#include <csignal>
#include <functional>
#include <vector>

#include "props/trace/failure.h"

namespace reweave::props {

/// While it lives, this thread's signal handlers have a stack of their own, since a crash may be an overflow.
class SignalStack {
 public:
  SignalStack();
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack();

 private:
  std::vector<char> memory_;
  stack_t former_{};
};

/// While it lives, a crash, an abort or the end of `cpu_time` calls `last_words` with that failure, and then ends the
/// process with `exit_status`. If they crash too, or take ten seconds, a signal ends it. There is one watch at a time.
/// Other threads than its own need a `SignalStack`.
class CrashWatch {
 public:
  using LastWords = std::function<void(const Failure&)>;

  /// The same as for any other failure found.
  static constexpr int exit_status = 1;

  /// A `cpu_time` of zero sets no limit.
  explicit CrashWatch(LastWords last_words, std::chrono::seconds cpu_time = {});
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;
  ~CrashWatch();

 private:
  LastWords last_words_;
  SignalStack stack_;
  std::vector<struct sigaction> former_actions_;
};

}  // namespace reweave::props
