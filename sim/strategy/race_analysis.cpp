#include "sim/strategy/race_analysis.h"

#include <algorithm>
#include <array>

namespace reweave::sim {
namespace {

/// How a step uses an object. A lock cannot be taken while it is held, so a take never swaps with the release before
/// it.
enum class Use : std::uint8_t { read, write, take, release, take_shared, release_shared };

struct Touch {
  ObjectId object = 0;
  Use use = Use::write;
};

std::array<Touch, 2> touches_of(const Footprint& step) {
  switch (step.op) {
    case Op::load:
      return {{{step.object, Use::read}}};
    case Op::lock:
      return {{{step.object, Use::take}}};
    case Op::unlock:
      return {{{step.object, Use::release}}};
    case Op::lock_shared:
      return {{{step.object, Use::take_shared}}};
    case Op::unlock_shared:
      return {{{step.object, Use::release_shared}}};
    case Op::wait:
      return {{{step.object, Use::write}, {step.mutex, Use::release}}};
    case Op::wake:
      // Once notified, it has left the condition.
      return {{{step.enabler == Footprint::no_step ? step.object : 0, Use::write}, {step.mutex, Use::take}}};
    default:
      return {{{step.object, Use::write}}};
  }
}

bool is_shared(Use use) { return use == Use::read || use == Use::take_shared || use == Use::release_shared; }
bool is_take(Use use) { return use == Use::take || use == Use::take_shared; }
bool is_release(Use use) { return use == Use::release || use == Use::release_shared; }

/// Computes a vector clock for each step, and on the way finds the earlier steps that it races with.
class RaceFinder {
 public:
  RaceFinder(const RunState& state, std::span<const Footprint> steps, std::size_t taken, Waits waits)
      : steps_(steps),
        waits_(waits),
        taken_(taken),
        width_(state.tasks.size()),
        clocks_(steps.size() * width_),
        last_step_(width_, Footprint::no_step),
        histories_(state.objects.size()) {
    for (ObjectId object = 1; object < state.objects.size(); ++object) {
      if (const std::uint32_t at = state.objects[object].destroyed_at; at != 0)
        destructions_.emplace_back(at - 1, object);
    }
    std::ranges::sort(destructions_);
  }

  std::vector<Race> find(std::size_t from) {
    auto destruction = destructions_.begin();
    std::vector<Touch> touches;
    for (std::uint32_t step = 0; step < steps_.size(); ++step) {
      const auto own = touches_of(steps_[step]);
      touches.assign(own.begin(), own.end());
      for (; destruction != destructions_.end() && destruction->first == step; ++destruction) {
        touches.push_back({destruction->second, Use::write});
      }
      std::erase_if(touches, [](const Touch& touch) { return touch.object == 0; });
      add_step(step, touches, step >= from);
    }
    return std::move(races_);
  }

 private:
  struct Past {
    std::uint32_t step = 0;
    Use use = Use::write;
  };

  /// For each thread, one more than its latest step that happens before `step`.
  std::span<std::uint32_t> clock(std::uint32_t step) { return std::span(clocks_).subspan(step * width_, width_); }
  bool happens_before(std::uint32_t earlier, std::uint32_t later) {
    return clock(later)[steps_[earlier].task] > earlier;
  }

  void order_after(std::uint32_t step, std::uint32_t earlier) {
    if (earlier == Footprint::no_step) return;
    std::ranges::transform(clock(step), clock(earlier), clock(step).begin(), std::ranges::max);
  }

  void add_step(std::uint32_t step, const std::vector<Touch>& touches, bool report) {
    const Footprint& footprint = steps_[step];
    order_after(step, last_step_[footprint.task]);
    if (report && footprint.op != Op::start) add_wait(footprint.enabler, step);
    order_after(step, footprint.enabler);
    // Every race is judged before any of this step's conflicts is added to its clock.
    predecessors_.clear();
    for (const Touch& touch : touches) scan_history(step, touch, report);
    for (const std::uint32_t earlier : predecessors_) order_after(step, earlier);
    clock(step)[footprint.task] = step + 1;
    if (step >= taken_) return;
    last_step_[footprint.task] = step;
    for (const Touch& touch : touches) histories_[touch.object].push_back({step, touch.use});
  }

  /// Walks back through the conflicting uses of one object, to the latest exclusive one that could be swapped.
  void scan_history(std::uint32_t step, Touch touch, bool report) {
    const std::vector<Past>& history = histories_[touch.object];
    for (auto past = history.rbegin(); past != history.rend(); ++past) {
      if (is_shared(touch.use) && is_shared(past->use)) continue;
      predecessors_.push_back(past->step);
      if (is_take(touch.use) && is_release(past->use)) {
        if (report) add_wait(past->step, step);
        continue;
      }
      if (report && !happens_before(past->step, step)) add_race(past->step, step);
      // A try may have failed, and then the lock was taken further back.
      if (!is_shared(past->use) && !(is_take(touch.use) && past->use == Use::write)) return;
    }
  }

  void add_wait(std::uint32_t awaited, std::uint32_t step) {
    if (waits_ == Waits::reported && awaited != Footprint::no_step && !happens_before(awaited, step))
      races_.push_back({awaited, {}});
  }

  /// The reversed run is the steps between that do not follow from `first`, and then `second`. A thread can open it if
  /// its first step there depends on no other there.
  void add_race(std::uint32_t first, std::uint32_t second) {
    Race race{first, {}};
    leaders_.clear();
    bool second_is_free = true;
    for (std::uint32_t step = first + 1; step < std::min<std::size_t>(second, taken_); ++step) {
      if (happens_before(first, step)) continue;
      if (happens_before(step, second) || conflict(steps_[step], steps_[second])) second_is_free = false;
      if (std::ranges::none_of(leaders_, [&](std::uint32_t leader) { return happens_before(leader, step); })) {
        leaders_.push_back(step);
        race.openers.push_back(steps_[step].task);
      }
    }
    if (second_is_free) race.openers.push_back(steps_[second].task);
    races_.push_back(std::move(race));
  }

  std::span<const Footprint> steps_;
  Waits waits_;
  std::size_t taken_;
  std::size_t width_;
  std::vector<std::uint32_t> clocks_;
  std::vector<std::uint32_t> last_step_;
  std::vector<std::vector<Past>> histories_;
  std::vector<std::pair<std::uint32_t, ObjectId>> destructions_;
  std::vector<std::uint32_t> predecessors_;
  std::vector<std::uint32_t> leaders_;
  std::vector<Race> races_;
};

}  // namespace

Footprint footprint_of(const RunState& state, TaskId task) {
  const TaskState& pending = state.tasks[task];
  return {task, pending.op, pending.object, pending.mutex};
}

bool conflict(const Footprint& a, const Footprint& b) {
  if (a.destroys || b.destroys) return true;
  for (const Touch& first : touches_of(a)) {
    for (const Touch& second : touches_of(b)) {
      if (first.object != 0 && first.object == second.object && !(is_shared(first.use) && is_shared(second.use)))
        return true;
    }
  }
  return false;
}

std::vector<Race> find_races(const RunState& state, std::span<const Footprint> steps, std::size_t taken,
                             std::size_t from, Waits waits) {
  return RaceFinder(state, steps, taken, waits).find(from);
}

}  // namespace reweave::sim
