#pragma once

#include <chrono>
#include <functional>
#include <utility>

namespace reweave::engine {

/// Adds up the time spent loading tables, by a clock that comes from outside the engine. With no clock it stays zero.
class LoadTimer {
 public:
  using Clock = std::function<std::chrono::nanoseconds()>;

  /// Counts its own lifetime, unless it lies within another.
  class Interval {
   public:
    explicit Interval(LoadTimer& timer) : timer_(timer) {
      if (timer_.depth_++ == 0 && timer_.clock_) timer_.total_ -= timer_.clock_();
    }
    ~Interval() {
      if (--timer_.depth_ == 0 && timer_.clock_) timer_.total_ += timer_.clock_();
    }
    Interval(const Interval&) = delete;
    Interval& operator=(const Interval&) = delete;

   private:
    LoadTimer& timer_;
  };

  void set_clock(Clock clock) { clock_ = std::move(clock); }
  std::chrono::nanoseconds total() const { return total_; }

 private:
  Clock clock_;
  std::chrono::nanoseconds total_{};
  int depth_ = 0;
};

}  // namespace reweave::engine
