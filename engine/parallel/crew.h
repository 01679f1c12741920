#pragma once

#include <reweave/sync.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/parallel/monitor.h"
#include "engine/parallel/worker_pool.h"

namespace reweave::engine {

/// What a crew's threads do with a task. Neither call throws.
class TaskRunner {
 public:
  virtual void run(TaskId task, std::uint32_t thread) = 0;

  /// Comes under the same hold of the lock that frees the thread, so whoever learns of the exit can reuse it.
  virtual void on_exit(const Monitor::Lock& lock, TaskId task) = 0;

 protected:
  ~TaskRunner() = default;
};

/// Runs one query's tasks on its reserved threads, reusing a thread whose task has ended before it takes a fresh one.
class Crew {
 public:
  /// `tasks` is how many the plan could launch in all.
  Crew(Monitor& monitor, TaskRunner& runner, Reservation& reservation, std::uint32_t reserved_threads,
       std::uint32_t tasks);

  /// Lets go of the lock for a moment. Branches start in an order that always leaves a thread free, so it never waits
  /// for one.
  void launch(Monitor::Lock& lock, TaskId task);

  /// Waits for every task to end, and sends the threads home. Unless the query has failed, none is left by now.
  void dismiss(Monitor::Lock& lock);

  /// Needs the lock while tasks run.
  std::uint32_t used_threads() const { return used_threads_; }

 private:
  struct Thread {
    std::optional<TaskId> task;
    bool idle = false;
    sync::condition_variable assigned;
  };

  void work(std::uint32_t number, TaskId task);
  void end_task(TaskId task);

  Monitor& monitor_;
  TaskRunner& runner_;
  Reservation& reservation_;
  std::vector<Thread> threads_;
  std::uint32_t used_threads_ = 0;
  std::uint32_t tasks_to_come_;
  std::uint32_t live_tasks_ = 0;
  sync::condition_variable all_ended_;
};

}  // namespace reweave::engine
