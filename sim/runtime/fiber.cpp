#include "sim/runtime/fiber.h"

#include <cxxabi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cerrno>
#include <cstdlib>
#include <thread>

namespace reweave::sim {
namespace {

constexpr unsigned switch_without_sync = 1;
constexpr std::size_t min_stack_bytes = std::size_t{64} << 10U;

// A switch between fibers whose floating-point flags differ is many times slower. Any program soon raises "inexact",
// so every fiber starts with it raised.
void raise_inexact_flag() {
  volatile double third = 1;
  third = third / 3;
}

}  // namespace

FiberPool::FiberPool(void (*work)(void*), void* argument)
    : exceptions_(reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals())),
      errno_(&errno),
      work_(work),
      argument_(argument) {
  // Until a process has had a second thread, libstdc++ counts references without atomics, which would seem to race.
  if (has_tsan()) std::thread([] {}).join();
  host_.pool_ = this;
  if (!has_tsan()) return;
  host_.tsan_fiber_ = __tsan_get_current_fiber();
  AnnotateBenignRaceSized("", 0, errno_, sizeof(int), "each fiber has its own errno");
}

FiberPool::~FiberPool() {
  // If the program called exit() inside a run, this is running on one of the stacks.
  if (running_ != &host_) return;
  const Hidden hidden;
  clear();
}

void FiberPool::clear() {
  for (const auto& fiber : fibers_) {
    abandon(*fiber);
    boost::context::protected_fixedsize_stack().deallocate(fiber->stack_);
  }
  fibers_.clear();
}

void FiberPool::begin_run(std::size_t stack_bytes) {
  stack_bytes = std::max(stack_bytes, min_stack_bytes);
  if (stack_bytes != stack_bytes_) clear();
  stack_bytes_ = stack_bytes;
}

void FiberPool::end_run() {
  observe(this);
  for (std::size_t index = 0; index < used_; ++index) {
    Fiber& fiber = *fibers_[index];
    if (!fiber.in_use_) continue;
    abandon(fiber);
    restart(fiber, index);
  }
  used_ = 0;
  released_.clear();
}

Fiber& FiberPool::acquire() {
  if (released_.empty()) {
    if (used_ == fibers_.size()) {
      auto fiber = std::make_unique<Fiber>();
      fiber->pool_ = this;
      fiber->stack_ = boost::context::protected_fixedsize_stack(stack_bytes_).allocate();
      fiber->size_ = fiber->stack_.size - static_cast<std::size_t>(getpagesize());
      char* const bottom = static_cast<char*>(fiber->stack_.sp) - fiber->size_;
      fiber->bottom_ = bottom;
      madvise(bottom, fiber->size_, MADV_NOHUGEPAGE);
      restart(*fiber, used_);
      fibers_.push_back(std::move(fiber));
    }
    released_.push_back(fibers_[used_++].get());
  }
  Fiber& fiber = *released_.back();
  released_.pop_back();
  fiber.in_use_ = true;
  return fiber;
}

void FiberPool::release(Fiber& fiber) {
  fiber.in_use_ = false;
  // To ThreadSanitizer a fiber is one thread, so two jobs on it would never race.
  if (!has_tsan()) released_.push_back(&fiber);
}

void FiberPool::bail_out() {
  running_->in_use_ = true;
  switch_to(host_);
  std::abort();
}

void FiberPool::restart(Fiber& fiber, std::size_t index) {
  raise_inexact_flag();
  // Staggered, or the busy tops of all the stacks would compete for the same cache sets.
  const std::size_t stagger = index * 7 % 64 * 64;
  char* const top = static_cast<char*>(fiber.stack_.sp) - stagger;
  fiber.context_ = boost::context::detail::make_fcontext(top, fiber.size_ - stagger, enter);
  fiber.in_use_ = false;
  if (has_tsan()) fiber.tsan_fiber_ = __tsan_create_fiber(0);
}

void FiberPool::abandon(Fiber& fiber) {
  if (has_tsan()) __tsan_destroy_fiber(fiber.tsan_fiber_);
  if (!has_asan()) return;
  const char* const live = static_cast<const char*>(fiber.context_);
  const char* const top = static_cast<const char*>(fiber.stack_.sp);
  if (fiber.in_use_) exempt_from_leak_check(live, top, fiber.fake_stack_);
  // Only the fiber itself can give up its fake stack.
  abandoning_ = true;
  jump_sanitized(fiber);
  abandoning_ = false;
  const char* const lowest = std::min(live, static_cast<const char*>(fiber.context_));
  __asan_unpoison_memory_region(lowest, static_cast<std::size_t>(top - lowest));
  fiber.fake_stack_ = nullptr;
}

__attribute__((no_sanitize("thread"))) void FiberPool::jump_sanitized(Fiber& target) {
  Fiber* const leaving = running_;
  running_ = &target;
  if (has_asan()) __sanitizer_start_switch_fiber(&leaving->fake_stack_, target.bottom_, target.size_);
  if (has_tsan()) {
    // The host observes this when the run ends. No fiber does, so it orders nothing within the run.
    __tsan_release(this);
    AnnotateIgnoreWritesEnd("", 0);
    __tsan_switch_to_fiber(target.tsan_fiber_, switch_without_sync);
  }
  arrive(boost::context::detail::jump_fcontext(target.context_, leaving));
}

__attribute__((no_sanitize("address", "thread"))) void FiberPool::arrive(boost::context::detail::transfer_t from) {
  hide_accesses();
  Fiber& left = *static_cast<Fiber*>(from.data);
  left.context_ = from.fctx;
  if (!has_asan()) return;
  __sanitizer_finish_switch_fiber(running_->fake_stack_, &left.bottom_, &left.size_);
  if (!abandoning_ || running_ == &host_) return;
  Fiber* const leaving = running_;
  running_ = &host_;
  __sanitizer_start_switch_fiber(nullptr, host_.bottom_, host_.size_);
  boost::context::detail::jump_fcontext(host_.context_, leaving);
}

__attribute__((no_sanitize("address", "thread"))) void FiberPool::enter(boost::context::detail::transfer_t from) {
  FiberPool& pool = *static_cast<Fiber*>(from.data)->pool_;
  pool.arrive(from);
  for (;;) {
    *pool.exceptions_ = {nullptr, 0};
    *pool.errno_ = 0;
    pool.work_(pool.argument_);
  }
}

}  // namespace reweave::sim
