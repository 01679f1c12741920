#include "engine/parallel/monitor.h"

#include <format>
#include <new>
#include <utility>

#include "engine/parallel/exception.h"

namespace reweave::engine {
namespace {

/// A task that starts or closes a branch sees that through, since other tasks depend on it.
bool ends_when_stopped(WaitKind kind) {
  return kind == WaitKind::rows || kind == WaitKind::space || kind == WaitKind::demand;
}

}  // namespace

Monitor::Monitor(std::uint32_t branches, std::uint32_t dop, StallPolicy policy, Observer* observer)
    : dop_(dop), policy_(policy), observer_(observer), tasks_(std::size_t{branches} * dop), branches_(branches) {
  admit(thread_zero);
}

TaskId Monitor::id_of(const Task& task) const {
  const auto index = static_cast<std::uint32_t>(&task - tasks_.data());
  return {index / dop_, index % dop_};
}

void Monitor::announce(TaskId task, const Wait& for_start) {
  at(task).state = TaskState::announced;
  at(task).wait = for_start;
}

void Monitor::admit(TaskId task) {
  at(task).state = TaskState::runnable;
  ++runnable_;
}

void Monitor::retire(TaskId task) { leave_runnable(at(task), TaskState::absent); }

WaitOutcome Monitor::wait(Lock& lock, TaskId self, const Wait& wait) {
  while (true) {
    const bool may_overflow = std::exchange(at(self).may_overflow, false);
    if (error_ && wait.kind == WaitKind::exit) return WaitOutcome::over;
    if (error_ || ends_when_stopped(wait.kind)) throw_if_interrupted(self.branch);
    if (wait.source->is_over(self, wait)) return WaitOutcome::over;
    if (may_overflow) return WaitOutcome::overflow;
    sleep(lock, self, wait);
  }
}

void Monitor::sleep(Lock& lock, TaskId self, const Wait& wait) {
  Task& task = at(self);
  task.wait = wait;
  emit(self, {EventKind::wait, wait.exchange, static_cast<std::int64_t>(wait.kind),
              wait.peer ? std::int64_t{*wait.peer} : -1});
  leave_runnable(task, TaskState::asleep);
  while (task.state == TaskState::asleep) task.woken.wait(lock);
  emit(self, {EventKind::resume, wait.exchange});
}

void Monitor::wake(Task& task) {
  task.state = TaskState::runnable;
  ++runnable_;
  task.woken.notify_one();
}

void Monitor::wake_if_over(TaskId task) {
  Task& sleeper = at(task);
  if (sleeper.state == TaskState::asleep && sleeper.wait.source->is_over(task, sleeper.wait)) wake(sleeper);
}

void Monitor::wake_if_over(const TaskGroup& tasks) {
  for (std::uint32_t worker = 0; worker < tasks.size; ++worker) wake_if_over(tasks[worker]);
}

void Monitor::stop(const TaskGroup& tasks) {
  branches_[tasks.branch].stopped = true;
  branches_[tasks.branch].needs_attention.store(true);
  for (std::uint32_t worker = 0; worker < tasks.size; ++worker) {
    Task& task = at(tasks[worker]);
    if (task.state == TaskState::asleep && ends_when_stopped(task.wait.kind)) wake(task);
  }
}

void Monitor::fail(const Error& error) {
  if (error_) return;
  error_ = error;
  for (BranchFlags& branch : branches_) branch.needs_attention.store(true);
  for (Task& task : tasks_) {
    if (task.state == TaskState::asleep) wake(task);
  }
}

void Monitor::throw_if_interrupted(BranchId branch) const {
  if (error_) throw Error(*error_);
  if (branches_[branch].stopped) throw TaskStopped{};
}

void Monitor::leave_runnable(Task& task, TaskState state) {
  task.state = state;
  if (--runnable_ > 0) return;
  try {
    handle_stall();
  } catch (const std::bad_alloc&) {
    fail(current_exception_as_error());
  }
}

void Monitor::handle_stall() {
  for (const Task& task : tasks_) {
    if (task.state != TaskState::asleep || !task.wait.source->is_over(id_of(task), task.wait)) continue;
    // Waking it now would hide the bug.
    fail_as_deadlocked(
        std::format("{} was not woken when its wait at node {} ended", to_string(id_of(task)), task.wait.exchange),
        wait_graph());
    return;
  }
  std::vector<WaitEdge> graph = wait_graph();
  std::vector<WaitEdge> cycle = shortest_cycle_through(graph, WaitKind::space);
  if (cycle.empty()) {
    fail_as_deadlocked("every task waits, and no full lane lies on a cycle", std::move(graph));
  } else if (policy_ == StallPolicy::fail) {
    fail_as_deadlocked("exchanges wait for each other, and exchange_spill is off", std::move(cycle));
  } else {
    sync::probe("exchange: stall resolved");
    Task& producer = at(cycle.front().waiter);
    producer.may_overflow = true;
    wake(producer);
  }
}

std::vector<WaitEdge> Monitor::wait_graph() const {
  std::vector<WaitEdge> edges;
  for (const Task& task : tasks_) {
    if (task.state == TaskState::absent) continue;
    for (const TaskId blocker : task.wait.source->blockers(id_of(task), task.wait)) {
      edges.push_back({id_of(task), task.wait.kind, blocker, task.wait.exchange});
    }
  }
  return edges;
}

void Monitor::fail_as_deadlocked(std::string_view cause, std::vector<WaitEdge> waits) {
  for (WaitEdge& edge : waits) edge.detail = at(edge.waiter).wait.source->describe(edge);
  deadlock_ = std::move(waits);
  fail(Error(ErrorKind::deadlock, std::format("deadlock: {}\n{}", cause, format_waits(deadlock_))));
}

}  // namespace reweave::engine
