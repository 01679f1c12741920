#pragma once

#include <reweave/sim/strategy.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "sim/strategy/plain.h"
#include "sim/strategy/random.h"

namespace reweave::sim {

/// The object for which a task's next step competes with others: for a wake, that is the mutex.
inline ObjectId contested(const TaskState& task) {
  return task.op == Op::wake && task.mutex != 0 ? task.mutex : task.object;
}

/// Whether the next step takes a lock or operates on an atomic. The order of these decides what each thread sees.
inline bool is_access(const TaskState& task) {
  return task.op >= Op::load || task.op == Op::lock || task.op == Op::try_lock || task.op == Op::lock_shared ||
         task.op == Op::try_lock_shared || task.op == Op::wake;
}

/// What the randomised strategies share: answers to questions, the length of a run, and fairness to spin loops.
class Sampler : public Strategy {
 public:
  explicit Sampler(std::uint64_t seed) : random_(seed) {}

  void start_run() final;
  std::uint32_t pick_number(const RunState& state, const Question& question) final;
  std::optional<Divergence> finish_run(const RunState& state) final;
  Freedoms freedoms(Freedoms asked) const final {
    asked.spurious_wakes &= oddities_;
    return asked;
  }
  bool watches_every_step() const override { return false; }

  /// Tells it how long a run is likely to be, in place of its own last one.
  void expect_steps(std::uint64_t steps) { expected_steps_ = steps; }

  TaskId pick_task(const RunState& state) override {
    // Any order of priority can starve the thread that a spin loop waits for.
    return needs_fairness(state) ? random_.among(state.runnable) : pick(state);
  }

 protected:
  virtual void start() {}
  /// It is not called for every step, and must still work after steps that it did not pick.
  virtual TaskId pick(const RunState& state) { return random_.among(state.runnable); }
  virtual void learn(const RunState& /*state*/) {}

  Random& random() { return random_; }
  /// The number of steps in the last run.
  std::uint64_t expected_steps() const { return expected_steps_; }

  /// The runnable task with the greatest `priority(task)`.
  template <class Priority>
  static TaskId highest(const RunState& state, Priority priority) {
    TaskId best = state.runnable.front();
    auto best_priority = priority(best);
    for (auto next = std::next(state.runnable.begin()); next != state.runnable.end(); ++next) {
      const TaskId task = *next;
      const auto candidate = priority(task);
      if (candidate <= best_priority) continue;
      best = task;
      best_priority = candidate;
    }
    return best;
  }

 private:
  Random random_;
  std::uint64_t expected_steps_ = 32;
  /// Drawn for each run, so that some runs are plain throughout and others never are.
  bool oddities_ = false;
  std::uint32_t choice_rarity_ = 1;
};

std::unique_ptr<Sampler> make_random(std::uint64_t seed);
std::unique_ptr<Sampler> make_bursts(std::uint64_t seed);
std::unique_ptr<Sampler> make_stall(std::uint64_t seed);
std::unique_ptr<Sampler> make_pct(std::uint64_t seed);
std::unique_ptr<Sampler> make_pos(std::uint64_t seed);
std::unique_ptr<Sampler> make_uniform(std::uint64_t seed);
std::unique_ptr<Sampler> make_reads_from(std::uint64_t seed);

}  // namespace reweave::sim
