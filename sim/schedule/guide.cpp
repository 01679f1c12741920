#include "sim/schedule/guide.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "sim/strategy/sampler.h"
#include "sim/support/hash.h"
#include "sim/support/text.h"

namespace reweave::sim {
namespace {

bool counts_as_progress(Op op) { return op != Op::wait && op != Op::wake; }

bool is_unnotified(const TaskState& task) { return task.op == Op::wake && !task.notified; }

/// An edit may change how many alternatives a choice has.
bool fits(const Event& expected, const Event& actual) {
  if (expected.kind != Event::Kind::choice) return same_content(expected, actual);
  return actual.kind == expected.kind && actual.values[0] == expected.values[0] &&
         std::strcmp(actual.label, expected.label) == 0;
}

}  // namespace

Guide::Guide(const std::vector<Event>& events) {
  for (const Event& event : events) {
    if (event.kind == Event::Kind::clock) continue;
    const std::size_t thread = thread_ids_.try_emplace(event.thread.str(), threads_.size()).first->second;
    if (thread == threads_.size()) threads_.emplace_back();
    threads_[thread].positions.push_back(expected_.size());
    expected_.push_back({&event, thread});
    labels_.insert(event.label);
  }
}

void Guide::start_run() {
  for (Expected& expected : expected_) expected.seen = false;
  for (Thread& thread : threads_) thread.next = 0;
  position_ = due_mark_ = steps_seen_ = events_seen_ = 0;
  pass_seen();
  lost_ = false;
  progress_.clear();
  miss_.reset();
}

std::size_t Guide::thread_named(TaskId task, const Name& name) {
  Progress& progress = progress_[task];
  if (std::tie(name.pattern, name.first, name.second) !=
      std::tie(progress.name.pattern, progress.name.first, progress.name.second)) {
    const auto entry = thread_ids_.find(name.str());
    progress.name = name;
    progress.thread = entry != thread_ids_.end() ? entry->second : nowhere;
  }
  return progress.thread;
}

std::size_t Guide::next_position(TaskId task, const Name& name) {
  const std::size_t id = thread_named(task, name);
  if (id == nowhere) return size();
  const Thread& thread = threads_[id];
  return thread.next < thread.positions.size() ? thread.positions[thread.next] : size();
}

bool Guide::is_relevant(const Event& event) const {
  return event.kind != Event::Kind::clock && labels_.contains(event.label);
}

void Guide::observe(const RunState& state) {
  while (progress_.size() < state.tasks.size()) progress_.push_back({.anchor = ~state.tasks[progress_.size()].key});
  const Schedule& schedule = state.schedule;
  for (; steps_seen_ < schedule.steps.size(); ++steps_seen_) take_step(schedule.steps[steps_seen_]);
  for (; events_seen_ < schedule.events.size() && position_ < size(); ++events_seen_) {
    if (is_relevant(schedule.events[events_seen_])) take_event(state, schedule.events[events_seen_]);
  }
}

void Guide::take_step(const Step& step) {
  Progress& progress = progress_[step.task];
  if (progress.locks == 0) progress.entered_at.reset();
  if (counts_as_progress(step.op)) ++progress.steps;
  const bool tries = step.op == Op::try_lock || step.op == Op::try_lock_shared;
  if (step.op == Op::lock || step.op == Op::lock_shared || (tries && step.value == 0)) ++progress.locks;
  if (step.op == Op::unlock || step.op == Op::unlock_shared) --progress.locks;
  const bool entered = step.op == Op::lock || step.op == Op::lock_shared || step.op == Op::wake || tries;
  if (entered && progress.locks == 1) progress.entered_at = progress.steps;
}

bool Guide::learn_holds(const Progress& progress, std::size_t position) {
  bool learnt = lessons_.try_emplace(mix(progress.anchor, progress.steps), Lesson{Hold::logs, position}).second;
  if (progress.entered_at) {
    learnt |= lessons_.try_emplace(mix(progress.anchor, *progress.entered_at), Lesson{Hold::enters, position}).second;
  }
  return learnt;
}

void Guide::take_event(const RunState& state, const Event& event) {
  const TaskId task = state.schedule.steps[event.step].task;
  const std::size_t position = next_position(task, event.thread);
  const bool wrong = position < size() && !fits(*expected_[position].event, event);
  Progress& progress = progress_[task];
  // A choice is its thread's own affair, so only marks must keep their order.
  const bool early = event.kind == Event::Kind::mark && position != due_mark_;
  if (early || wrong) {
    // Too early, whatever it says: its content may depend on what should have come first.
    const bool can_hold = early && !lost_ && event.step != progress.anchor_step;
    const bool learnt = can_hold && learn_holds(progress, position);
    note_miss(event.step, learnt, event.thread.str() + " " + describe(event));
  }
  lost_ |= wrong && std::strcmp(event.label, expected_[position].event->label) != 0;
  if (position == size()) return;
  expected_[position].seen = true;
  ++threads_[expected_[position].thread].next;
  progress.anchor = mix(0, position);
  progress.anchor_step = event.step;
  progress.steps = 0;
  progress.entered_at.reset();
  pass_seen();
}

void Guide::pass_seen() {
  while (position_ < size() && expected_[position_].seen) ++position_;
  const auto is_awaited_mark = [](const Expected& expected) {
    return !expected.seen && expected.event->kind == Event::Kind::mark;
  };
  while (due_mark_ < size() && !is_awaited_mark(expected_[due_mark_])) ++due_mark_;
}

void Guide::note_miss(std::uint64_t step, bool learnt, const std::string& instead) {
  if (miss_) return;
  const Event& due = *expected_[position_].event;
  miss_ = Miss{position_,
               learnt,
               {step, "after " + std::to_string(position_) + " of " + std::to_string(size()) +
                          " events, expected that " + due.thread.str() + " " + describe(due) + ", but " + instead}};
}

void Guide::finish_run(const RunState& state) {
  observe(state);
  if (position_ < size()) note_miss(state.schedule.steps.size(), false, "the run ended");
}

Guide::Hold Guide::hold_on(const RunState& state, TaskId task) const {
  const Progress& progress = progress_[task];
  const Op op = state.tasks[task].op;
  if (op == Op::wait) return Hold::none;
  const auto lesson = lessons_.find(mix(progress.anchor, progress.steps + (counts_as_progress(op) ? 1 : 0)));
  return lesson != lessons_.end() && lesson->second.position > position_ ? lesson->second.hold : Hold::none;
}

/// The task itself if it can run; or else whoever holds the lock that it needs, and so on; or `no_task`.
TaskId Guide::helper_of(const RunState& state, TaskId task) const {
  for (std::size_t hops = 0; task != no_task && hops < state.tasks.size(); ++hops) {
    const TaskState& pending = state.tasks[task];
    // A wait that was let end spuriously may as well; one that could time out should first get its notification.
    const bool may_wake = state.can_run(task) && pending.deadline == sync::detail::never;
    if (pending.finished || (is_unnotified(pending) && !may_wake)) break;
    if (state.can_run(task)) return hold_on(state, task) == Hold::none ? task : no_task;
    task = pending.op == Op::join ? pending.joins : state.objects[pending.mutex].owner;
  }
  return no_task;
}

TaskId Guide::pick_task(const RunState& state, Manner manner, Random& random) {
  if (manner == Manner::free || needs_fairness(state)) return random.among(state.runnable);
  if (state.idle_steps > 16) manner = Manner::random;
  const auto position_of = [&](TaskId task) { return next_position(task, state.tasks[task].name); };
  bool due_exists = false;
  TaskId helper = no_task;
  for (TaskId task = 0; task < state.tasks.size() && helper == no_task; ++task) {
    if (state.tasks[task].finished || position_of(task) != position_) continue;
    due_exists = true;
    helper = helper_of(state, task);
  }
  if (manner == Manner::lazy && helper != no_task) return helper;

  const Hold tolerated = manner == Manner::random && random.one_in(8) ? Hold::enters : Hold::none;
  const std::uint64_t salt = random.next();
  return std::ranges::min(state.runnable, {}, [&](TaskId task) {
    const TaskState& pending = state.tasks[task];
    const Hold hold = std::max(hold_on(state, task), tolerated);
    if (manner == Manner::random) return std::tuple(hold, false, false, false, mix(salt, task));
    // Steps that let go of something are the likeliest to help, and the least likely to log. If no thread has the
    // name that is due, one with nothing left to log may be about to take it.
    const bool takes = is_access(pending) || pending.op == Op::start || pending.op == Op::join;
    const std::uint64_t turn = !due_exists && position_of(task) == size() ? 0 : position_of(task);
    return std::tuple(hold, is_unnotified(pending) && task != helper, task == helper, takes, turn);
  });
}

std::uint32_t Guide::pick_number(const RunState& state, const Question& question) {
  observe(state);
  const auto position_of = [&](TaskId task) { return next_position(task, state.tasks[task].name); };
  if (question.kind == Question::Kind::which_waiter) {
    return static_cast<std::uint32_t>(std::ranges::min_element(question.waiters, {}, position_of) -
                                      question.waiters.begin());
  }
  const std::size_t position = position_of(state.current);
  if (position == size()) return 0;
  const Event& next = *expected_[position].event;
  if (question.kind == Question::Kind::spurious_wake) return next.kind == Event::Kind::spurious ? 1 : 0;
  const bool is_this_choice = question.kind == Question::Kind::choice && next.kind == Event::Kind::choice &&
                              std::strcmp(next.label, question.label) == 0;
  return is_this_choice ? static_cast<std::uint32_t>(next.values[0]) : 0;
}

}  // namespace reweave::sim
