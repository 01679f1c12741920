#pragma once

#include <reweave/sim/run.h>
#include <reweave/sim/strategy.h>

#include <algorithm>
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
  TaskState& self() { return *self_; }
  Step& last_step() { return world_.schedule.steps.back(); }

  /// A scheduling point: returns when the running task has been picked to perform `op`.
  [[gnu::always_inline]] void step(Op op, ObjectId object, Site site) {
    self().op = op;
    self().site = site;
    const bool unrivalled = op != Op::wake && step_count_ < unwatched_until_ && world_.runnable.is_just(world_.current);
    if (unrivalled) return log_step(op, object, site);
    self().object = object;
    dispatch(op);
    log_step(op, object, site);
    if (breaking_) [[unlikely]]
      hit_breakpoint();
  }

  void enable(TaskId task) { world_.runnable.insert(task); }
  void disable(TaskId task) { world_.runnable.erase(task); }

  /// Ends a task's pause, so that it can run as soon as its mutex, if it has one, is free.
  [[gnu::always_inline]] void release(TaskId task) {
    if (std::exchange(world_.task_records[task].released, true)) return;
    const ObjectId mutex = world_.tasks[task].mutex;
    if (mutex != 0) world_.object_records[mutex].contenders.add(task);
    if (world_.objects[mutex].owner == no_task) enable(task);
  }

  /// Stops the running task from being picked until `release`, or until its deadline may pass.
  [[gnu::always_inline]] void pause(Time deadline) {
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

  void note_progress() { world_.quiet_steps = world_.idle_steps = spins_ = 0; }
  /// An atomic changed. That rules out a livelock for now, though some thread may still be starved.
  void note_change() { spins_ = 0; }
  /// The last step only spun.
  void note_idle();

  /// Ends the run, abandoning every task.
  [[noreturn]] void fail(FailureKind kind, std::string message, Site site = {nullptr, 0});

  /// Orders a task's start after its creation, and its join after its end, for ThreadSanitizer.
  void* sync_address(TaskId task) { return world_.task_records[task].fiber; }

 private:
  /// A task in `await_step`, or past it.
  struct Intruder {
    TaskId task = no_task;
    std::uint64_t step = 0;
    bool arrived = false;
  };

  /// Picks who takes the next step, and switches to it. Rare duties hide behind the one test of `next_check_`.
  [[gnu::always_inline]] void dispatch(Op pending) {
    const bool rare = step_count_ >= next_check_ || world_.runnable.empty();
    const TaskId next = rare ? pick_after_checks() : strategy_->pick_task(world_);
    if (!world_.can_run(next)) [[unlikely]]
      return finish_or_stop();
    if (next == world_.current) return;
    if (!gives_way(pending)) world_.preemptions += world_.can_run(world_.current) ? 1 : 0;
    world_.current = next;
    self_ = &world_.tasks[next];
    fibers_.switch_to(*world_.task_records[next].fiber);
  }

  [[gnu::always_inline]] void log_step(Op op, ObjectId object, Site site) {
    std::uint32_t& ordinal = world_.object_records[object].ordinal;
    if (ordinal == ObjectRecord::unused) [[unlikely]]
      ordinal = ++ordinals_;
    world_.schedule.steps.push_back({world_.current, op, ordinal, 0});
    if (step_count_ < World::max_captions) [[likely]]
      world_.sites[step_count_] = site;
    ++step_count_;
    ++self().steps;
    ++world_.quiet_steps;
  }

  void check_again_at(std::uint64_t step) {
    next_check_ = std::min(next_check_, step);
    unwatched_until_ = watched_ ? 0 : next_check_;
  }

  void reset();
  void run_task();
  void run_entry();
  /// Does the rare duties before a step, and then picks. `no_task` if every task has ended.
  TaskId pick_after_checks();
  bool unstall();
  bool release_earliest_timer();
  /// Lets in those whose step has come, and returns one that should go next, or `no_task`.
  TaskId admit_intruders();
  void hit_breakpoint();
  void finish_or_stop();
  Outcome conclude();

  World world_;
  FiberPool fibers_;
  TaskState* self_ = nullptr;
  std::uint64_t spins_ = 0;
  std::uint32_t live_tasks_ = 0;
  std::uint32_t ordinals_ = 0;
  std::uint64_t step_count_ = 0;
  std::uint64_t event_count_ = 0;  ///< Of the last run.
  std::uint64_t next_check_ = 0;
  std::uint64_t unwatched_until_ = 0;  ///< Before this step, the strategy is not asked when there is no choice.
  bool watched_ = true;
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
