#pragma once

#include <array>
#include <cstdint>

namespace reweave::bench {

/// Four producers and four consumers each pass this many items through a queue guarded by one mutex and two conditions.
inline constexpr int queue_sides = 4;
inline constexpr int queue_items = 16;
/// The queue's items. They are plain data on both sides, so Relacy is not charged for its race detector.
class Ring {
 public:
  bool empty() const { return pushed_ == popped_; }
  bool full() const { return pushed_ - popped_ == items_.size(); }
  void push(int item) { items_[pushed_++ % items_.size()] = item; }
  int pop() { return items_[popped_++ % items_.size()]; }

 private:
  std::array<int, 2> items_{};
  std::size_t pushed_ = 0;
  std::size_t popped_ = 0;
};

inline constexpr int queue_total = queue_sides * queue_items * (queue_items - 1) / 2;

/// Runs that workload under Relacy's random scheduler. Throws if Relacy reports a failure.
void run_queue_under_relacy(std::uint64_t schedules);

}  // namespace reweave::bench
