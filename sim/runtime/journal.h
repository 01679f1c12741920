#pragma once

#include <reweave/sim/schedule.h>

#include <cstdint>
#include <deque>
#include <mutex>

namespace reweave::sim {

/// The steps of a run on OS threads, in one order that fibers can follow. A thread logs an acquisition after making
/// it and a release before, so the order agrees with every primitive's own. Any thread may call any method.
class Journal {
 public:
  using Lock = std::unique_lock<std::mutex>;

  /// As the value of an atomic's wait: the atomic had already changed, so the thread never became a waiter.
  static constexpr std::uint32_t not_parked = 2;

  std::uint64_t run_id() const { return run_id_; }

  /// While this is held nothing else is logged, so an operation done under it takes effect at its place in the log.
  Lock lock() const;

  /// For Step::object.
  std::uint32_t ordinal(const Lock& held, const sync::detail::Object& object);
  /// Returns the step's index.
  std::uint32_t add_step(const Lock& held, const Step& step);
  /// Each wait comes with a `spurious` event, which a snapshot keeps only if no notification explains its end.
  void add_event(const Lock& /*held*/, const Event& event) { events_.push_back(event); }

  TaskId begin_task(const Lock& held);
  void end_task();

  Schedule snapshot() const;

 private:
  const std::uint64_t run_id_ = sync::detail::new_run_id();
  mutable std::mutex mutex_;
  std::deque<Step> steps_;
  std::deque<Event> events_;
  std::uint32_t objects_ = 0;
  TaskId tasks_ = 0;
  TaskId live_tasks_ = 0;
};

}  // namespace reweave::sim
