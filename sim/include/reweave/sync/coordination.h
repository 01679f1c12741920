#pragma once

// Semaphores, latches and barriers. Each is a mutex and a condition variable, so every back end already serves it.

#include <reweave/sync/condition_variable.h>
#include <reweave/sync/mutex.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

namespace reweave::sync {
namespace detail {

/// Reports a broken precondition: as a failure of a simulated run, and otherwise as std::logic_error.
[[noreturn]] void misuse(const char* what);

/// A count that threads wait on.
struct Monitor {
  Monitor(Name name, std::ptrdiff_t initial, Site site) : guard(name, site), changed(name, site), count(initial) {}

  mutex guard;
  condition_variable changed;
  std::ptrdiff_t count;
};

struct NoCompletion {
  void operator()() const noexcept {}
};

}  // namespace detail

template <std::ptrdiff_t Max = std::numeric_limits<int>::max()>
class counting_semaphore {
 public:
  explicit counting_semaphore(std::ptrdiff_t count, Site site = {}) : state_(Name("semaphore"), count, site) {}
  static constexpr std::ptrdiff_t max() noexcept { return Max; }

  void release(std::ptrdiff_t count = 1, Site site = {}) {
    const unique_lock lock(state_.guard, site);
    if (count < 0 || count > Max - state_.count) detail::misuse("released a semaphore past its maximum");
    state_.count += count;
    count == 1 ? state_.changed.notify_one(site) : state_.changed.notify_all(site);
  }

  void acquire(Site site = {}) {
    unique_lock lock(state_.guard, site);
    state_.changed.wait(lock, [this] { return take(); }, site);
  }

  bool try_acquire(Site site = {}) {
    const unique_lock lock(state_.guard, site);
    return take();
  }

  template <class Rep, class Period>
  bool try_acquire_for(std::chrono::duration<Rep, Period> delay, Site site = {}) {
    return try_acquire_until(steady_clock::time_point(detail::deadline_of(delay)), site);
  }

  template <class Clock, class Duration>
  bool try_acquire_until(std::chrono::time_point<Clock, Duration> time, Site site = {}) {
    unique_lock lock(state_.guard, site);
    return state_.changed.wait_until(lock, time, [this] { return take(); }, site);
  }

 private:
  bool take() {
    if (state_.count == 0) return false;
    --state_.count;
    return true;
  }

  detail::Monitor state_;
};

using binary_semaphore = counting_semaphore<1>;

class latch {
 public:
  explicit latch(std::ptrdiff_t count, Site site = {}) : state_(Name("latch"), count, site) {}
  static constexpr std::ptrdiff_t max() noexcept { return std::numeric_limits<std::ptrdiff_t>::max(); }

  void count_down(std::ptrdiff_t count = 1, Site site = {});
  bool try_wait(Site site = {}) const;
  void wait(Site site = {}) const;
  void arrive_and_wait(std::ptrdiff_t count = 1, Site site = {});

 private:
  mutable detail::Monitor state_;
};

template <class Completion = detail::NoCompletion>
class barrier {
 public:
  enum class arrival_token : std::uint64_t {};

  explicit barrier(std::ptrdiff_t count, Completion completion = Completion(), Site site = {})
      : state_(Name("barrier"), count, site), expected_(count), completion_(std::move(completion)) {}
  static constexpr std::ptrdiff_t max() noexcept { return std::numeric_limits<std::ptrdiff_t>::max(); }

  [[nodiscard]] arrival_token arrive(std::ptrdiff_t count = 1, Site site = {}) {
    const unique_lock lock(state_.guard, site);
    return arrive_locked(count, site);
  }

  void wait(arrival_token&& token, Site site = {}) const {
    unique_lock lock(state_.guard, site);
    state_.changed.wait(lock, [&] { return arrival_token{phase_} != token; }, site);
  }

  void arrive_and_wait(Site site = {}) { wait(arrive(1, site), site); }

  void arrive_and_drop(Site site = {}) {
    const unique_lock lock(state_.guard, site);
    --expected_;
    arrive_locked(1, site);
  }

 private:
  arrival_token arrive_locked(std::ptrdiff_t count, Site site) {
    if (count <= 0 || count > state_.count) detail::misuse("arrived at a barrier more often than it expects");
    const arrival_token token{phase_};
    state_.count -= count;
    if (state_.count == 0) {
      completion_();
      state_.count = expected_;
      ++phase_;
      state_.changed.notify_all(site);
    }
    return token;
  }

  mutable detail::Monitor state_;
  std::ptrdiff_t expected_;
  std::uint64_t phase_ = 0;
  Completion completion_;
};

}  // namespace reweave::sync
