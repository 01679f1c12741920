#pragma once

#include <reweave/sim/run.h>
#include <reweave/sim/strategy.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/runtime/fiber.h"
#include "sim/runtime/world.h"

namespace reweave::sim {

/// Runs tasks one step at a time, in the order a strategy picks. It knows who can run, but not why: that is for
/// Simulation, which models the primitives. There is no scheduler fiber; a task switches straight to the next.
class Scheduler {
 public:
  using Time = sync::detail::Time;

  Scheduler();

  Outcome run(Strategy& strategy, const Body& body, const RunOptions& options);

  World& world() { return world_; }
  Strategy& strategy() { return *strategy_; }
  const Freedoms& freedoms() const { return freedoms_; }
  TaskId current() const { return world_.current; }
  TaskState& self() { return world_.tasks[world_.current]; }
  Step& last_step() { return world_.schedule.steps.back(); }

  /// A scheduling point: returns when the running task has been picked to perform `op`.
  [[gnu::always_inline]] void step(Op op, ObjectId object, Site site) {
    TaskState& task = self();
    task.op = op;
    task.object = object;
    task.site = site;
    dispatch();
  }

  void enable(TaskId task) {
    std::uint32_t& slot = world_.tasks[task].slot;
    if (slot != not_runnable) return;
    slot = runnable_count_++;
    runnable_[slot] = task;
  }

  void disable(TaskId task) {
    const std::uint32_t slot = world_.tasks[task].slot;
    if (slot == not_runnable) return;
    const TaskId last = runnable_[--runnable_count_];
    runnable_[slot] = last;
    world_.tasks[last].slot = slot;
    world_.tasks[task].slot = not_runnable;
  }

  /// Ends a task's pause, so that it can run as soon as its mutex, if it has one, is free.
  void release(TaskId task) {
    if (std::exchange(world_.task_records[task].released, true)) return;
    const ObjectId mutex = world_.tasks[task].mutex;
    if (mutex != 0) world_.object_records[mutex].contenders.push_back(task);
    if (world_.objects[mutex].owner == no_task) enable(task);
  }

  /// Stops the running task from being picked until `release`, or until its deadline may pass.
  void pause(Time deadline) {
    self().deadline = deadline;
    world_.task_records[world_.current].released = false;
    disable(world_.current);
    if (deadline != sync::detail::never && freedoms_.early_timeouts) release(world_.current);
  }

  TaskId add_task(std::unique_ptr<sync::detail::Entry> entry, Name name, Site site);
  /// A hash for the next thread or object that the running task creates.
  std::uint64_t next_key();
  void rename(TaskId task, Name name);
  bool await_step(std::uint64_t step);

  void note_progress() { world_.quiet_steps = world_.idle_steps = 0; }
  /// The last step only spun.
  void note_idle();

  /// Ends the run, abandoning every task.
  [[noreturn]] void fail(FailureKind kind, std::string message, Site site = {nullptr, 0});

  /// Orders a task's start after its creation, and its join after its end, for ThreadSanitizer.
  void* sync_address(TaskId task) { return world_.task_records[task].fiber; }

 private:
  static constexpr std::uint32_t not_runnable = ~0U;

  /// A task in `await_step`, or past it.
  struct Intruder {
    TaskId task = no_task;
    std::uint64_t step = 0;
    bool arrived = false;
  };

  /// Picks and logs the next step, and switches to its task. Rare duties hide behind the one test of `next_check_`.
  [[gnu::always_inline]] void dispatch() {
    world_.runnable = {runnable_.data(), runnable_count_};
    const bool rare = runnable_count_ == 0 || world_.schedule.steps.size() >= next_check_;
    if (rare && !check()) [[unlikely]]
      return fibers_.switch_to(fibers_.host());
    const TaskId next = strategy_->pick_task(world_);
    if (!world_.can_run(next)) [[unlikely]]
      stop();
    const TaskId previous = world_.current;
    log_step(next);
    if (next != previous) fibers_.switch_to(*world_.task_records[next].fiber);
    if (breaking_) [[unlikely]]
      hit_breakpoint();
  }

  [[gnu::always_inline]] void log_step(TaskId next) {
    world_.preemptions +=
        static_cast<unsigned>(next != world_.current) & static_cast<unsigned>(world_.current_can_continue());
    world_.current = next;
    ++world_.quiet_steps;
    TaskState& task = world_.tasks[next];
    ++task.steps;
    std::uint32_t& ordinal = world_.object_records[task.object].ordinal;
    if (ordinal == ObjectRecord::unused) [[unlikely]]
      ordinal = ++ordinals_;
    if (world_.schedule.steps.size() < World::max_captions) world_.sites.push_back(task.site);
    world_.schedule.steps.push_back({next, task.op, ordinal, 0});
  }

  void reset();
  void run_task();
  void run_entry();
  /// Does the rare duties before a step. False if every task has ended.
  bool check();
  bool unstall();
  bool release_earliest_timer();
  void admit_intruders();
  void hit_breakpoint();
  [[noreturn]] void stop();
  Outcome conclude();

  World world_;
  FiberPool fibers_;
  std::vector<TaskId> runnable_;  ///< As long as `tasks`; only the first `runnable_count_` count.
  std::uint32_t runnable_count_ = 0;
  std::uint32_t live_tasks_ = 0;
  std::uint32_t ordinals_ = 0;
  std::uint64_t next_check_ = 0;
  bool breaking_ = false;
  bool stopped_ = false;
  Freedoms freedoms_;
  Strategy* strategy_ = nullptr;
  const Body* body_ = nullptr;
  const RunOptions* options_ = nullptr;
  std::vector<Intruder> intruders_;
  std::optional<Failure> failure_;
};

}  // namespace reweave::sim
