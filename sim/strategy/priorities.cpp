// Strategies that run whichever thread has the highest of some random priorities.

#include <algorithm>
#include <vector>

#include "sim/strategy/sampler.h"

namespace reweave::sim {
namespace {

/// Probabilistic concurrency testing: priorities are fixed, but at a few random steps the running thread drops below
/// all others. A bug that needs d orderings is found by a run with d - 1 drops, with probability 1 / (n k^(d-1)).
class Pct final : public Sampler {
 public:
  using Sampler::Sampler;

 private:
  void start() override {
    priorities_.clear();
    lowest_ = 0;
    drops_.resize(random().among(std::array<std::size_t, 8>{0, 1, 1, 1, 2, 2, 3, 5}));
    for (std::uint64_t& step : drops_) step = 1 + random().below(expected_steps());
    std::ranges::sort(drops_, std::greater());
  }

  TaskId pick(const RunState& state) override {
    while (priorities_.size() < state.tasks.size())
      priorities_.push_back(static_cast<std::int64_t>(random().next() >> 1U));
    const TaskState& current = state.tasks[state.current];
    // A wait that could time out drops only half the time, or it would never do so early.
    bool drop = current.op == Op::yield || (current.is_pausing() && state.can_run(state.current) && random().one_in(2));
    for (; !drops_.empty() && drops_.back() <= state.schedule.steps.size(); drops_.pop_back()) drop = true;
    if (drop) priorities_[state.current] = --lowest_;
    return highest(state, [&](TaskId task) { return priorities_[task]; });
  }

  std::vector<std::int64_t> priorities_;
  std::int64_t lowest_ = 0;
  std::vector<std::uint64_t> drops_;  ///< Latest first.
};

/// Partial-order sampling: each operation has its own priority, drawn again when another thread touches its object.
/// Steps that commute then do not dilute the orders of those that race.
class Pos final : public Sampler {
 public:
  using Sampler::Sampler;

 private:
  void start() override {
    priorities_.clear();
    touched_ = 0;
  }

  TaskId pick(const RunState& state) override {
    while (priorities_.size() < state.tasks.size()) priorities_.push_back(random().next());
    priorities_[state.current] = random().next();
    const TaskId next = highest(state, [&](TaskId task) {
      const TaskState& pending = state.tasks[task];
      const bool raced = touched_ != 0 && contested(pending) == touched_ && !(only_read_ && pending.op == Op::load);
      if (raced) priorities_[task] = random().next();
      return priorities_[task];
    });
    touched_ = contested(state.tasks[next]);
    only_read_ = state.tasks[next].op == Op::load;
    return next;
  }

  std::vector<std::uint64_t> priorities_;
  ObjectId touched_ = 0;
  bool only_read_ = false;
};

}  // namespace

std::unique_ptr<Sampler> make_pct(std::uint64_t seed) { return std::make_unique<Pct>(seed); }
std::unique_ptr<Sampler> make_pos(std::uint64_t seed) { return std::make_unique<Pos>(seed); }

}  // namespace reweave::sim
