#include "sim/runtime/scheduler.h"

#include <algorithm>
#include <limits>
#include <typeinfo>
#include <utility>

#include "sim/runtime/diagnosis.h"
#include "sim/support/hash.h"

namespace reweave::sim {
namespace {

/// How often a run that makes no progress lets a timer fire, in case its threads are polling for a sleeper.
constexpr std::uint64_t check_interval = 1024;
/// A thread that has taken this many steps since it last spun is doing honest work.
constexpr std::uint32_t longest_spin_loop = 64;
/// Steps are numbered in 32 bits.
constexpr std::uint64_t most_steps = std::numeric_limits<std::uint32_t>::max();

}  // namespace

Scheduler::Scheduler() : fibers_([](void* scheduler) { static_cast<Scheduler*>(scheduler)->run_task(); }, this) {
  world_.object_records.emplace_back().ordinal = 0;
}

Outcome Scheduler::run(Strategy& strategy, const Body& body, const RunOptions& options) {
  strategy_ = &strategy;
  body_ = &body;
  options_ = &options;

  reset();
  fibers_.begin_run(options.stack_bytes);
  strategy.start_run();
  freedoms_ = strategy.freedoms(options.freedoms);
  watched_ = strategy.watches_every_step();
  add_task(nullptr, Name("main"), {nullptr, 0});
  // The body's start is no decision, but it is step 0, so that every event has a step.
  breaking_ = options.breakpoint.step == 0;
  fibers_.switch_to(*world_.task_records[0].fiber);
  fibers_.end_run();
  return conclude();
}

void Scheduler::reset() {
  world_.tasks.clear();
  world_.task_records.clear();
  world_.objects.assign(1, {});
  // The last run's log went to its caller. This one is probably about as long.
  world_.schedule = {.complete = false};
  world_.schedule.steps.reserve(std::min(step_count_ + step_count_ / 4, World::max_captions));
  world_.schedule.events.reserve(std::min(event_count_ + event_count_ / 4, World::max_captions));

  world_.namings.clear();
  world_.runnable.clear();
  world_.current = 0;
  world_.preemptions = 0;
  world_.clock = {};
  live_tasks_ = ordinals_ = 0;
  step_count_ = 0;
  check_again_at(0);
  stopped_ = false;
  intruders_.clear();
  failure_.reset();
  take_race_report();
}

TaskId Scheduler::add_task(std::unique_ptr<sync::detail::Entry> entry, Name name, Site site) {
  Fiber& fiber = fibers_.acquire();
  const auto task = static_cast<TaskId>(world_.tasks.size());
  const std::uint64_t key = task == 0 ? 0 : next_key();
  const sync::detail::Entry* const callable = entry.get();
  world_.tasks.push_back({.site = site, .key = key, .role = callable != nullptr ? &typeid(*callable) : nullptr});
  world_.task_records.push_back({.fiber = &fiber, .entry = std::move(entry)});
  self_ = &world_.tasks[world_.current];
  rename(task, name.pattern != nullptr ? name : Name("thread {}", task));
  enable(task);
  ++live_tasks_;
  note_progress();
  publish(sync_address(task));
  return task;
}

std::uint64_t Scheduler::next_key() { return mix(self().key, ++world_.task_records[world_.current].children); }

void Scheduler::rename(TaskId task, Name name) {
  world_.tasks[task].name = name;
  const std::size_t step = world_.schedule.steps.size();
  if (step <= World::max_captions) world_.namings.push_back({static_cast<std::uint32_t>(step), task, name});
}

void Scheduler::run_task() {
  const TaskId task = world_.current;
  log_step(Op::start, 0, self().site);
  if (breaking_) hit_breakpoint();
  observe(sync_address(task));
  run_entry();
  publish(sync_address(task));

  self().finished = true;
  disable(task);
  --live_tasks_;
  note_progress();
  const TaskRecord& record = world_.task_records[task];
  if (record.joiner != no_task) enable(record.joiner);
  fibers_.release(*record.fiber);
  dispatch(Op::yield);
}

void Scheduler::run_entry() {
  const Body& body = *body_;
  // A plain pointer, since an abandoned task's callable may own threads and locks that must not be destroyed.
  sync::detail::Entry* const entry = world_.task_records[world_.current].entry.release();
  show_accesses();
  // Nothing here catches. As on an OS thread, an exception that would leave calls std::terminate where it is thrown,
  // before a destructor can wait for another thread and hide it.
  entry != nullptr ? entry->run() : body();
  delete entry;
  hide_accesses();
}

TaskId Scheduler::pick_after_checks() {
  const std::uint64_t step = step_count_;
  if (live_tasks_ == 0) return no_task;
  const std::uint64_t max_steps = std::min(options_->max_steps, most_steps);
  if (step >= max_steps) {
    fail(FailureKind::step_limit,
         "still running after " + std::to_string(step) + " steps\n" + describe_threads(world_));
  }
  next_check_ = std::min(max_steps, (step / check_interval + 1) * check_interval);
  const std::uint64_t breakpoint = options_->breakpoint.step;
  breaking_ = step == breakpoint;
  check_again_at(step < breakpoint ? breakpoint : max_steps);

  if (step % check_interval == 0 && world_.quiet_steps >= check_interval) release_earliest_timer();
  const TaskId urgent = admit_intruders();
  while (world_.runnable.empty()) {
    if (unstall()) continue;
    fail(world_.tasks[0].finished ? FailureKind::unjoined_thread : FailureKind::deadlock, describe_stall(world_));
  }
  if (urgent == no_task) return strategy_->pick_task(world_);

  // The strategy is offered no one else, but it still sees every step.
  TaskSet everyone = std::exchange(world_.runnable, {});
  enable(urgent);
  const TaskId next = strategy_->pick_task(world_);
  world_.runnable = std::move(everyone);
  return next == urgent ? next : no_task;
}

bool Scheduler::unstall() {
  if (release_earliest_timer()) return true;
  const auto waiting = std::ranges::find(intruders_, false, &Intruder::arrived);
  if (waiting == intruders_.end()) return false;
  enable(waiting->task);
  intruders_.erase(waiting);
  return true;
}

bool Scheduler::release_earliest_timer() {
  if (freedoms_.early_timeouts) return false;
  TaskId earliest = no_task;
  Time deadline = sync::detail::never;
  for (TaskId task = 0; task < world_.tasks.size(); ++task) {
    const TaskState& state = world_.tasks[task];
    if (state.deadline >= deadline || world_.task_records[task].released) continue;
    earliest = task;
    deadline = state.deadline;
  }
  if (earliest != no_task) release(earliest);
  return earliest != no_task;
}

bool Scheduler::await_step(std::uint64_t step) {
  const TaskId task = world_.current;
  std::erase_if(intruders_, [&](const Intruder& other) { return other.task == task; });
  intruders_.push_back({task, step});
  disable(task);
  check_again_at(0);
  this->step(Op::start, 0, {nullptr, 0});
  return std::ranges::contains(intruders_, task, &Intruder::task);
}

TaskId Scheduler::admit_intruders() {
  std::erase_if(intruders_, [&](const Intruder& intruder) { return world_.tasks[intruder.task].finished; });
  TaskId urgent = no_task;
  for (Intruder& intruder : intruders_) {
    check_again_at(intruder.step);
    if (intruder.step > world_.schedule.steps.size()) continue;
    if (!std::exchange(intruder.arrived, true)) enable(intruder.task);
    const TaskState& task = world_.tasks[intruder.task];
    const bool busy = world_.can_run(intruder.task) && !task.is_pausing() && task.rereads == 0;
    if (busy && urgent == no_task) urgent = intruder.task;
  }
  return urgent;
}

void Scheduler::hit_breakpoint() {
  breaking_ = false;
  if (options_->breakpoint.action) options_->breakpoint.action();
}

void Scheduler::note_idle() {
  world_.task_records[world_.current].last_idle_step = self().steps;
  ++world_.idle_steps;
  if (++spins_ < options_->max_idle_steps) return;
  for (TaskId task = 0; task < world_.tasks.size(); ++task) {
    const TaskState& state = world_.tasks[task];
    const bool waits = state.finished || state.op == Op::wake || state.op == Op::join;
    const bool spins = state.steps - world_.task_records[task].last_idle_step <= longest_spin_loop;
    if (!waits && !spins) return note_change();
  }

  fail(FailureKind::livelock,
       "threads spun " + std::to_string(spins_) + " times without progress\n" + describe_threads(world_));
}

void Scheduler::fail(FailureKind kind, std::string message, Site site) {
  failure_ = Failure{.kind = kind, .message = std::move(message), .site = site};
  fibers_.bail_out();
}

void Scheduler::finish_or_stop() {
  if (live_tasks_ == 0) return fibers_.switch_to(fibers_.host());
  stopped_ = true;
  fibers_.bail_out();
}

Outcome Scheduler::conclude() {
  for (TaskRecord& record : world_.task_records) {
    sync::detail::Entry* const unstarted = record.entry.release();
    if (has_asan() && unstarted != nullptr) __lsan_ignore_object(unstarted);
  }
  if (take_race_report() && !failure_) {
    failure_ = Failure{.kind = FailureKind::data_race, .message = "see ThreadSanitizer's report of this run"};
  }
  const bool cut_short =
      failure_ && (failure_->kind == FailureKind::step_limit || failure_->kind == FailureKind::livelock);
  world_.schedule.complete = !stopped_ && !cut_short;

  Outcome outcome{.failure = std::move(failure_), .divergence = strategy_->finish_run(world_)};
  if (stopped_ && !outcome.divergence) {
    outcome.divergence = Divergence{world_.schedule.steps.size(), "the strategy picked no thread that can run"};
  }
  outcome.preemptions = world_.preemptions;
  if (options_->captions) outcome.captions = make_captions(world_);
  if (outcome.failure) {
    outcome.failure->schedule = world_.schedule;
    outcome.failure->captions = make_captions(world_);
    outcome.failure->preemptions = world_.preemptions;
  }
  event_count_ = world_.schedule.events.size();
  outcome.schedule = std::exchange(world_.schedule, {});
  return outcome;
}

}  // namespace reweave::sim
