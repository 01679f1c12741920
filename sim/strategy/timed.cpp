#include <reweave/sim/timed.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

#include "sim/support/text.h"

namespace reweave::sim {
namespace {

/// A discrete-event simulation of processor sharing. A step's plain code runs at once and leaves a debt of CPU time;
/// the thread takes its next step, or counts as ended, when virtual time has paid that off.
class Timed final : public TimedStrategy {
 public:
  explicit Timed(Machine machine) : machine_(std::move(machine)) {}

  std::chrono::nanoseconds elapsed() const override { return rounded(now_); }
  std::chrono::nanoseconds cpu_time() const override { return rounded(cpu_); }

  void start_run() override {
    threads_.clear();
    working_.clear();
    now_ = cpu_ = 0;
  }
  Freedoms freedoms(Freedoms /*asked*/) const override { return {}; }
  std::uint32_t pick_number(const RunState& /*state*/, const Question& /*question*/) override { return 0; }
  void spend(const RunState& state, std::chrono::nanoseconds work) override { charge(state, work); }

  std::chrono::nanoseconds read_clock(const RunState& state) override {
    // A reading costs a step, or a loop that polls the clock would never see it move.
    charge(state, machine_.step);
    Thread& thread = threads_[state.current];
    thread.last_reading = std::max(thread.last_reading, now_ + thread.debt / rate());
    return rounded(thread.last_reading);
  }

  TaskId pick_task(const RunState& state) override {
    const bool spawned = state.schedule.steps.back().op == Op::spawn;
    charge(state, spawned ? machine_.step + machine_.thread_start : machine_.step);
    if (spawned)
      threads_.back().starts_after = {state.current, threads_[state.current].paid + cost(state, machine_.thread_start)};
    for (;;) {
      TaskId next = no_task;
      double horizon = forever;
      for (const TaskId task : state.runnable) {
        const double delay = delay_of(state, task);
        horizon = std::min(horizon, delay);
        if (delay <= epsilon && (next == no_task || threads_[task].idle_since < threads_[next].idle_since)) next = task;
      }
      if (next != no_task) return next;
      advance(horizon);
    }
  }

  std::optional<Divergence> finish_run(const RunState& /*state*/) override {
    while (!working_.empty()) advance(forever);
    return std::nullopt;
  }

 private:
  static constexpr double forever = std::numeric_limits<double>::infinity();
  /// Times are in nanoseconds, and anything shorter than this is rounding.
  static constexpr double epsilon = 0.25;

  /// A point in another thread's work.
  struct Milestone {
    TaskId task = 0;
    double paid = 0;
  };

  struct Thread {
    double debt = 0;
    double paid = 0;
    double idle_since = 0;
    double last_reading = 0;
    Milestone starts_after;
    Name name;  ///< That `speed` was looked up by.
    double speed = 1;
  };

  static std::chrono::nanoseconds rounded(double time) { return std::chrono::nanoseconds(std::llround(time)); }

  /// The share of a core that each working thread has.
  double rate() const {
    return std::min(1.0, static_cast<double>(machine_.cores) / std::max<std::size_t>(working_.size(), 1));
  }

  double cost(const RunState& state, std::chrono::nanoseconds work) {
    Thread& thread = threads_[state.current];
    const Name& name = state.tasks[state.current].name;
    if (!machine_.speeds.empty() && !same_text(thread.name, name)) {
      const auto entry = machine_.speeds.find(name.str());
      thread.speed = entry != machine_.speeds.end() ? entry->second : 1;
      thread.name = name;
    }
    return static_cast<double>(work.count()) / thread.speed;
  }

  void charge(const RunState& state, std::chrono::nanoseconds work) {
    threads_.resize(state.tasks.size(), {.idle_since = now_});
    if (work.count() <= 0) return;
    if (threads_[state.current].debt == 0) working_.push_back(state.current);
    threads_[state.current].debt += cost(state, work);
  }

  /// How long until a runnable task may step; `forever` if it must first wait for some debt to be paid off.
  double delay_of(const RunState& state, TaskId id) const {
    const TaskState& task = state.tasks[id];
    const Thread& thread = threads_[id];
    if (thread.debt > 0 || (task.op == Op::join && threads_[task.joins].debt > 0)) return forever;
    if (task.steps == 0) {
      const Thread& parent = threads_[thread.starts_after.task];
      return parent.debt == 0 ? 0 : (thread.starts_after.paid - parent.paid) / rate();
    }
    if (!task.is_pausing() || task.op == Op::yield) return 0;
    const auto deadline = static_cast<double>(task.deadline.count());
    return deadline - now_;
  }

  /// Lets `limit` pass, or less if some thread pays off its debt sooner.
  void advance(double limit) {
    const double share = rate();
    double work = limit * share;
    for (const TaskId task : working_) work = std::min(work, threads_[task].debt);
    now_ = std::max(now_ + work / share, std::nextafter(now_, forever));
    cpu_ += work * working_.size();
    std::erase_if(working_, [&](TaskId task) {
      Thread& thread = threads_[task];
      thread.paid += work;
      thread.debt -= work;
      if (thread.debt > epsilon) return false;
      thread.debt = 0;
      thread.idle_since = now_;
      return true;
    });
  }

  Machine machine_;
  std::vector<Thread> threads_;
  std::vector<TaskId> working_;  ///< Those with a debt.
  double now_ = 0;
  double cpu_ = 0;
};

}  // namespace

std::unique_ptr<TimedStrategy> make_timed(Machine machine) {
  if (machine.cores == 0) throw std::invalid_argument("a machine needs at least one core");
  if (machine.step.count() <= 0) throw std::invalid_argument("the cost of a step must be positive");
  if (machine.thread_start.count() < 0) throw std::invalid_argument("the cost of starting a thread cannot be negative");
  for (const auto& [name, speed] : machine.speeds) {
    if (!std::isnormal(speed) || speed < 0)
      throw std::invalid_argument("the speed of \"" + name + "\" must be positive");
  }
  return std::make_unique<Timed>(std::move(machine));
}

}  // namespace reweave::sim
