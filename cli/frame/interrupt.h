#pragma once

#include <csignal>
#include <functional>
#include <thread>

namespace reweave::cli {

/// While it lives, the first Ctrl-C or SIGTERM calls `action` on a thread of its own, and a second ends the process.
/// Make it before the threads that do the work, which inherit its blocking of those signals; so do child processes.
class InterruptWatch {
 public:
  explicit InterruptWatch(std::function<void()> action);
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;

  /// Waits for an action that is under way.
  ~InterruptWatch();

 private:
  sigset_t former_mask_{};
  std::jthread watcher_;
};

}  // namespace reweave::cli
