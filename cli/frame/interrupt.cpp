#include "cli/frame/interrupt.h"

#include <pthread.h>

namespace reweave::cli {
namespace {

sigset_t interrupt_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

void watch_for_interrupts(const std::stop_token& stop, const std::function<void()>& action) {
  const sigset_t signals = interrupt_signals();
  int signal = 0;
  sigwait(&signals, &signal);
  if (stop.stop_requested()) return;
  action();
  sigwait(&signals, &signal);
  if (stop.stop_requested()) return;
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
}

}  // namespace

InterruptWatch::InterruptWatch(std::function<void()> action) {
  const sigset_t signals = interrupt_signals();
  pthread_sigmask(SIG_BLOCK, &signals, &former_mask_);
  watcher_ = std::jthread(watch_for_interrupts, std::move(action));
}

InterruptWatch::~InterruptWatch() {
  watcher_.request_stop();
  pthread_kill(watcher_.native_handle(), SIGINT);
  watcher_.join();
  pthread_sigmask(SIG_SETMASK, &former_mask_, nullptr);
}

}  // namespace reweave::cli
