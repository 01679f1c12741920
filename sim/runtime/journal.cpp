#include "sim/runtime/journal.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

namespace reweave::sim {
namespace {

/// The operating system does not say which notification ended which wait, so this finds an explanation. Each
/// notify_one goes to the waiter that woke soonest after it, and a wait that ended with none was spurious.
class WakeMatcher {
 public:
  WakeMatcher(Schedule& schedule, TaskId tasks) : schedule_(schedule), wakes_(schedule.steps.size(), never_woke) {
    std::vector<std::uint32_t> last_wait(tasks);
    for (std::uint32_t index = 0; index < wakes_.size(); ++index) {
      const Step& step = schedule.steps[index];
      if (step.op == Op::wait) last_wait[step.task] = index;
      if (step.op == Op::wake) wakes_[last_wait[step.task]] = index;
    }
  }

  /// Fills in the values of notify_one and wait.
  void match() {
    for (std::uint32_t index = 0; index < wakes_.size(); ++index) {
      Step& step = schedule_.steps[index];
      if (step.op < Op::wait || step.op > Op::notify_all) continue;
      std::vector<std::uint32_t>& waits = waits_[step.object];
      if (step.op == Op::wait) {
        if (std::exchange(step.value, 0) != Journal::not_parked) waits.push_back(index);
      } else if (step.op == Op::notify_all) {
        waits.clear();
      } else if (step.op == Op::notify_one) {
        step.value = notify_one(waits);
      } else if (const auto own = std::ranges::find(waits, index, [&](std::uint32_t wait) { return wakes_[wait]; });
                 own != waits.end()) {
        if (step.value == 0) schedule_.steps[*own].value = 1;
        waits.erase(own);
      }
    }
  }

 private:
  static constexpr std::uint32_t never_woke = ~0U;

  std::uint32_t notify_one(std::vector<std::uint32_t>& waits) const {
    if (waits.empty()) return 0;
    const auto neediest = std::ranges::min_element(waits, {}, [&](std::uint32_t wait) {
      const std::uint32_t wake = wakes_[wait];
      return std::pair(wake == never_woke || schedule_.steps[wake].value != 0, wake);
    });
    const TaskId task = schedule_.steps[*neediest].task;
    waits.erase(neediest);
    return task + 1;
  }

  Schedule& schedule_;
  std::vector<std::uint32_t> wakes_;                                     ///< At each wait's index, that of its wake.
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> waits_;  ///< By object, those not yet notified.
};

/// A counting sort, which keeps the order of each step's own events.
std::vector<Event> in_step_order(const Schedule& schedule) {
  std::vector<std::size_t> places(schedule.steps.size());
  for (const Event& event : schedule.events) ++places[event.step];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
  std::vector<Event> sorted(schedule.events.size());
  for (const Event& event : schedule.events) sorted[places[event.step]++] = event;
  return sorted;
}

}  // namespace

Journal::Lock Journal::lock() const {
  // It is held for a few nanoseconds, and a sleep would cost microseconds.
  constexpr int tries = 200;
  Lock held(mutex_, std::defer_lock);
  for (int attempt = 0; attempt < tries; ++attempt) {
    if (held.try_lock()) return held;
  }
  held.lock();
  return held;
}

std::uint32_t Journal::ordinal(const Lock& /*held*/, const sync::detail::Object& object) {
  if (std::exchange(object.run, run_id_) != run_id_) object.index = ++objects_;
  return object.index;
}

std::uint32_t Journal::add_step(const Lock& /*held*/, const Step& step) {
  steps_.push_back(step);
  return static_cast<std::uint32_t>(steps_.size() - 1);
}

TaskId Journal::begin_task(const Lock& /*held*/) {
  ++live_tasks_;
  return tasks_++;
}

void Journal::end_task() {
  const Lock held = lock();
  --live_tasks_;
}

Schedule Journal::snapshot() const {
  Lock held = lock();
  Schedule schedule{{std::from_range, steps_}, {std::from_range, events_}, tasks_ > 0 && live_tasks_ == 0};
  const TaskId tasks = tasks_;
  held.unlock();

  WakeMatcher(schedule, tasks).match();
  std::erase_if(schedule.events, [&](const Event& event) {
    return event.kind == Event::Kind::spurious && schedule.steps[event.step].value == 0;
  });
  // On fibers the plain code after a step runs before any other step.
  schedule.events = in_step_order(schedule);
  return schedule;
}

}  // namespace reweave::sim
