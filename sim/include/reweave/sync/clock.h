#pragma once

#include <reweave/sync/backend.h>

#include <chrono>
#include <type_traits>

namespace reweave::sync {

/// std::chrono::steady_clock on OS threads, and a virtual clock that starts at zero in a simulated run.
struct steady_clock {
  using duration = std::chrono::nanoseconds;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = std::chrono::time_point<steady_clock>;
  static constexpr bool is_steady = true;

  static time_point now() {
    if (detail::backend != nullptr) return time_point(detail::backend->now());
    return time_point(std::chrono::steady_clock::now().time_since_epoch());
  }
};

namespace detail {

/// Holds a duration within a century either way, so that adding it to the time cannot overflow.
template <class Rep, class Period>
Time saturate(std::chrono::duration<Rep, Period> span) {
  constexpr std::chrono::years century{100};
  const std::chrono::duration<double> seconds = span;
  if (seconds >= century) return century;
  if (seconds <= -century) return -century;
  return std::chrono::ceil<Time>(span);
}

template <class Rep, class Period>
Time deadline_of(std::chrono::duration<Rep, Period> delay) {
  return steady_clock::now().time_since_epoch() + saturate(delay);
}

template <class Clock, class Duration>
Time deadline_of(std::chrono::time_point<Clock, Duration> time) {
  if constexpr (std::is_same_v<Clock, steady_clock>) {
    return saturate(time.time_since_epoch());
  } else {
    return deadline_of(std::chrono::duration<double>(time.time_since_epoch()) - Clock::now().time_since_epoch());
  }
}

}  // namespace detail
}  // namespace reweave::sync
