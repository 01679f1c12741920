#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/stack_context.hpp>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "sim/runtime/sanitizers.h"

namespace reweave::sim {

/// A stack, and where it was last suspended. Only FiberPool looks inside.
class Fiber {
  friend class FiberPool;

  class FiberPool* pool_ = nullptr;

  boost::context::detail::fcontext_t context_ = nullptr;
  boost::context::stack_context stack_;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
  void* fake_stack_ = nullptr;
  void* tsan_fiber_ = nullptr;
  bool in_use_ = false;
};

/// The fibers of one OS thread. Each calls `work` in an endless loop, so a fiber and its stack serve run after run.
/// Every method expects the caller's accesses to be Hidden.
class FiberPool {
 public:
  /// `work(argument)` does one job, and returns when its fiber is next switched to.
  FiberPool(void (*work)(void*), void* argument);
  FiberPool(const FiberPool&) = delete;
  FiberPool& operator=(const FiberPool&) = delete;
  ~FiberPool();

  /// The OS thread's own stack.
  Fiber& host() { return host_; }

  void begin_run(std::size_t stack_bytes);
  /// Takes back every fiber. One that was not released is abandoned without unwinding. Call this on the host.
  void end_run();

  Fiber& acquire();
  /// The fiber's job is done, though it may still be the one running.
  void release(Fiber& fiber);

  /// Goes back to the host for good: the running fiber will be abandoned, even if it was released.
  [[noreturn]] void bail_out();

  /// Suspends the running fiber. Inlined, because each return that follows a switch is mispredicted.
  [[gnu::always_inline]] void switch_to(Fiber& target) {
    const auto [caught, uncaught] = *exceptions_;
    const int error = *errno_;
    sanitized_ ? jump_sanitized(target) : jump(target);
    exceptions_->caught = caught;
    exceptions_->uncaught = uncaught;
    *errno_ = error;
  }

 private:
  /// The Itanium ABI's __cxa_eh_globals, which belongs to the OS thread and so must be swapped by hand.
  struct ExceptionState {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  [[gnu::always_inline]] void jump(Fiber& target) {
    const auto from = boost::context::detail::jump_fcontext(target.context_, std::exchange(running_, &target));
    static_cast<Fiber*>(from.data)->context_ = from.fctx;
  }

  void jump_sanitized(Fiber& target);
  void arrive(boost::context::detail::transfer_t from);
  [[noreturn]] static void enter(boost::context::detail::transfer_t from);
  void restart(Fiber& fiber, std::size_t index);
  void abandon(Fiber& fiber);
  void clear();

  ExceptionState* exceptions_;
  int* errno_;
  Fiber* running_ = &host_;

  bool sanitized_ = has_asan() || has_tsan();
  bool abandoning_ = false;
  void (*work_)(void*);
  void* argument_;
  std::size_t stack_bytes_ = 0;
  Fiber host_;
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::size_t used_ = 0;  ///< The fibers before this index have served in this run.
  std::vector<Fiber*> released_;
};

}  // namespace reweave::sim
