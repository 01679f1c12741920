// Random walks: step by step, in bursts, and with one thread held back.

#include "sim/strategy/sampler.h"

namespace reweave::sim {
namespace {

/// Every runnable thread is equally likely at every step.
class RandomWalk final : public Sampler {
 public:
  using Sampler::Sampler;
  TaskId pick_task(const RunState& state) override { return random().among(state.runnable); }
};

/// A thread keeps running for a while, as it would on a real core. The mean burst is drawn for each run.
class Bursts : public Sampler {
 public:
  using Sampler::Sampler;

 protected:
  void start() override { burst_ = 2U << random().below(7); }

  TaskId pick(const RunState& state) override {
    return state.current_can_continue() && !random().one_in(burst_) ? state.current : random().among(state.runnable);
  }

 private:
  std::uint32_t burst_ = 1;
};

/// Stops whichever thread is running at a random step, until nothing else can run or for a long time; and perhaps
/// then another.
class Stall final : public Bursts {
 public:
  using Bursts::Bursts;

 private:
  void start() override {
    Bursts::start();
    plan_stall(0);
  }

  void plan_stall(std::uint64_t now) {
    victim_ = no_task;
    begin_ = now + random().below(expected_steps());
    end_ = random().one_in(4) ? begin_ + random().below(expected_steps()) : ~std::uint64_t{0};
  }

  TaskId pick(const RunState& state) override {
    const std::uint64_t now = state.schedule.steps.size();
    if (victim_ == no_task && now >= begin_ && state.can_run(state.current)) victim_ = state.current;
    const TaskId task = Bursts::pick(state);
    if (task != victim_) return task;
    const std::size_t others = state.runnable.size() - 1;
    if (others == 0 || now >= end_) {
      plan_stall(now);
      return task;
    }
    const TaskId other = state.runnable[random().below(others)];
    return other != victim_ ? other : state.runnable[others];
  }

  TaskId victim_ = no_task;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace

std::unique_ptr<Sampler> make_random(std::uint64_t seed) { return std::make_unique<RandomWalk>(seed); }
std::unique_ptr<Sampler> make_bursts(std::uint64_t seed) { return std::make_unique<Bursts>(seed); }
std::unique_ptr<Sampler> make_stall(std::uint64_t seed) { return std::make_unique<Stall>(seed); }

}  // namespace reweave::sim
