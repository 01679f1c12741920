#include "cli/view/preemptions.h"

#include <map>
#include <set>
#include <utility>

namespace reweave::cli {
namespace {

using sim::Op;
using sim::Step;

/// Which mutexes are held, step by step.
class HeldLocks {
 public:
  bool contains(std::uint32_t mutex) const { return held_.contains(mutex); }

  void take(const Step& step) {
    std::vector<std::uint32_t>& own = by_task_[step.task];
    if (step.op == Op::lock || (step.op == Op::try_lock && step.value == 0)) {
      own.push_back(step.object);
      held_.insert(step.object);
    } else if (step.op == Op::unlock) {
      std::erase(own, step.object);
      held_.erase(step.object);
    } else if (step.op == Op::wait && !own.empty()) {
      // A wait names only its condition. The mutex that it gives up is the thread's innermost.
      held_.erase(own.back());
    } else if (step.op == Op::wake && !own.empty()) {
      held_.insert(own.back());
    }
  }

 private:
  std::set<std::uint32_t> held_;
  std::map<sim::TaskId, std::vector<std::uint32_t>> by_task_;
};

bool could_run(const Step& step, const HeldLocks& locks, const std::map<sim::TaskId, std::size_t>& steps_left) {
  switch (step.op) {
    case Op::yield:
    case Op::sleep:
    case Op::wake:
      return false;
    case Op::lock:
      return !locks.contains(step.object);
    case Op::join:
      return !steps_left.contains(step.value);
    default:
      return true;
  }
}

}  // namespace

std::vector<std::uint32_t> preempted_steps(std::span<const Step> steps) {
  std::vector<const Step*> next_of_same_task(steps.size());
  std::map<sim::TaskId, const Step*> upcoming;
  std::map<sim::TaskId, std::size_t> steps_left;
  for (std::size_t index = steps.size(); index-- > 0;) {
    next_of_same_task[index] = std::exchange(upcoming[steps[index].task], &steps[index]);
    ++steps_left[steps[index].task];
  }

  std::vector<std::uint32_t> preempted;
  HeldLocks locks;
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    locks.take(step);
    if (--steps_left[step.task] == 0) steps_left.erase(step.task);
    const Step* next = next_of_same_task[index];
    if (next != nullptr && next != &step + 1 && could_run(*next, locks, steps_left)) preempted.push_back(index);
  }
  return preempted;
}

}  // namespace reweave::cli
