#pragma once

#include <reweave/sync/backend.h>
#include <reweave/sync/clock.h>
#include <reweave/sync/mutex.h>

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace reweave::sync {

using std::cv_status;

/// In a simulated run `notify_one` wakes any one waiter, and a wait may end spuriously.
class condition_variable {
  using Lock = std::unique_lock<mutex>;
  template <class Predicate>
  static constexpr bool is_predicate = std::is_invocable_v<Predicate&>;

 public:
  condition_variable(Site site = {}) noexcept : state_(Name(), site) {}
  explicit condition_variable(Name name, Site site = {}) noexcept : state_(name, site) {}

  void notify_one(Site site = {}) noexcept {
    detail::backend ? detail::backend->notify(Op::notify_one, state_, site) : state_.native.notify_one();
  }
  void notify_all(Site site = {}) noexcept {
    detail::backend ? detail::backend->notify(Op::notify_all, state_, site) : state_.native.notify_all();
  }

  void wait(Lock& lock, Site site = {}) { wait_once(lock, detail::never, site); }

  template <class Predicate>
    requires is_predicate<Predicate>
  void wait(Lock& lock, Predicate ready, Site site = {}) {
    wait_ready(lock, detail::never, ready, site);
  }

  template <class Rep, class Period>
  cv_status wait_for(Lock& lock, std::chrono::duration<Rep, Period> delay, Site site = {}) {
    return wait_once(lock, detail::deadline_of(delay), site);
  }

  template <class Rep, class Period, class Predicate>
    requires is_predicate<Predicate>
  bool wait_for(Lock& lock, std::chrono::duration<Rep, Period> delay, Predicate ready, Site site = {}) {
    return wait_ready(lock, detail::deadline_of(delay), ready, site);
  }

  template <class Clock, class Duration>
  cv_status wait_until(Lock& lock, std::chrono::time_point<Clock, Duration> time, Site site = {}) {
    return wait_once(lock, detail::deadline_of(time), site);
  }

  template <class Clock, class Duration, class Predicate>
    requires is_predicate<Predicate>
  bool wait_until(Lock& lock, std::chrono::time_point<Clock, Duration> time, Predicate ready, Site site = {}) {
    return wait_ready(lock, detail::deadline_of(time), ready, site);
  }

 private:
  cv_status wait_once(Lock& lock, detail::Time deadline, Site site) {
    detail::Mutex& held = lock.mutex()->state_;
    const bool in_time = detail::backend ? detail::backend->wait(state_, held, deadline, site)
                                         : detail::wait_natively(state_, held, deadline);
    return in_time ? cv_status::no_timeout : cv_status::timeout;
  }

  template <class Predicate>
  bool wait_ready(Lock& lock, detail::Time deadline, Predicate& ready, Site site) {
    while (!ready()) {
      if (wait_once(lock, deadline, site) == cv_status::timeout) return ready();
    }
    return true;
  }

  detail::Condition state_;
};

}  // namespace reweave::sync
