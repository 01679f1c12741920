#pragma once

#include <reweave/sync.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/data/error.h"
#include "engine/parallel/event.h"
#include "engine/parallel/task.h"
#include "engine/parallel/wait_graph.h"

namespace reweave::engine {

class Waitable;

/// What a sleeping task waits for.
struct Wait {
  const Waitable* source = nullptr;
  WaitKind kind = WaitKind::rows;
  NodeId exchange = 0;
  /// The one worker on the exchange's other side that it concerns, if there is just one.
  std::optional<std::uint32_t> peer;
};

/// State that tasks wait on. The monitor asks these under its lock.
class Waitable {
 public:
  virtual bool is_over(TaskId waiter, const Wait& wait) const = 0;

  /// The tasks that could bring the wait nearer its end.
  virtual std::vector<TaskId> blockers(TaskId waiter, const Wait& wait) const = 0;

  /// The exchange and its state, for a report.
  virtual std::string describe(const WaitEdge& edge) const = 0;

 protected:
  ~Waitable() = default;
};

enum class WaitOutcome {
  over,
  overflow,  ///< The lane is still full, but lies on a cycle of waits: send anyway.
};

enum class StallPolicy { overflow, fail };

/// The one lock of a query, and the one place where its tasks sleep. It also holds the first error.
///
/// It counts the tasks that can run. The waker, not the woken, raises the count, so zero is a true stall and no timer
/// is needed. Whoever takes the count to zero either lets a full lane on a cycle of waits overflow, or fails the query
/// as deadlocked.
///
/// Every call but `lock` and `needs_attention` requires the lock.
class Monitor {
 public:
  using Lock = std::unique_lock<sync::mutex>;

  /// Only thread zero runs at first. `observer` may be null.
  Monitor(std::uint32_t branches, std::uint32_t dop, StallPolicy policy, Observer* observer);

  Lock lock() { return Lock(mutex_); }

  /// A task is announced, with its wait to be started; then admitted, from when it counts as able to run; then retired.
  void announce(TaskId task, const Wait& for_start);
  void admit(TaskId task);
  void retire(TaskId task);

  /// Sleeps until the wait is over. If the query fails it throws the error, except that a wait for an exit just ends.
  /// A wait for rows, space or demand throws `TaskStopped` once the task's branch is stopped.
  WaitOutcome wait(Lock& lock, TaskId self, const Wait& wait);

  /// Whoever changes what a task may be waiting for calls this.
  void wake_if_over(TaskId task);
  void wake_if_over(const TaskGroup& tasks);

  /// Tells the tasks of a branch that nobody wants their rows.
  void stop(const TaskGroup& tasks);

  /// Keeps the first error, and wakes every task to throw it.
  void fail(const Error& error);
  const std::optional<Error>& error() const { return error_; }

  /// The waits behind a `deadlock` error.
  const std::vector<WaitEdge>& deadlock() const { return deadlock_; }

  /// Whether `throw_if_interrupted` would throw. For tasks that compute for long without the lock.
  bool needs_attention(BranchId branch) const { return branches_[branch].needs_attention.load(); }
  void throw_if_interrupted(BranchId branch) const;

  void emit(TaskId task, const Event& event) const { engine::emit(observer_, task, event); }

 private:
  enum class TaskState : std::uint8_t { absent, announced, runnable, asleep };

  struct Task {
    TaskState state = TaskState::absent;
    bool may_overflow = false;
    Wait wait;
    sync::condition_variable woken;
  };

  struct BranchFlags {
    bool stopped = false;
    sync::atomic<bool> needs_attention{false};
  };

  Task& at(TaskId task) { return tasks_[task.branch * dop_ + task.worker]; }
  TaskId id_of(const Task& task) const;
  void sleep(Lock& lock, TaskId self, const Wait& wait);
  void wake(Task& task);
  void leave_runnable(Task& task, TaskState state);
  void handle_stall();
  std::vector<WaitEdge> wait_graph() const;
  void fail_as_deadlocked(std::string_view cause, std::vector<WaitEdge> waits);

  std::uint32_t dop_;
  StallPolicy policy_;
  Observer* observer_;
  sync::mutex mutex_{sync::Name{"the query's lock"}};
  std::vector<Task> tasks_;
  std::vector<BranchFlags> branches_;
  std::uint32_t runnable_ = 0;
  std::optional<Error> error_;
  std::vector<WaitEdge> deadlock_;
};

}  // namespace reweave::engine
