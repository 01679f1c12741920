#include "engine/parallel/crew.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "engine/parallel/costs.h"
#include "engine/parallel/exception.h"

namespace reweave::engine {

Crew::Crew(Monitor& monitor, TaskRunner& runner, Reservation& reservation, std::uint32_t reserved_threads,
           std::uint32_t tasks)
    : monitor_(monitor),
      runner_(runner),
      reservation_(reservation),
      threads_(reserved_threads),
      tasks_to_come_(tasks) {}

void Crew::launch(Monitor::Lock& lock, TaskId task) {
  const auto idle = std::ranges::find_if(threads_, &Thread::idle);
  const bool reuses = idle != threads_.end();
  ensure(reuses || used_threads_ < threads_.size(), "a query stays within its reserved threads");
  --tasks_to_come_;
  ++live_tasks_;
  monitor_.admit(task);
  const std::uint32_t fresh = used_threads_;
  if (reuses) {
    sync::probe("crew: thread reused");
    idle->idle = false;
    idle->task = task;
    idle->assigned.notify_one();
  } else {
    ++used_threads_;
  }
  lock.unlock();
  try {
    if (!reuses) reservation_.start(fresh, [this, task, fresh] { work(fresh, task); });
  } catch (const std::exception&) {
    lock.lock();
    monitor_.fail(current_exception_as_error());
    end_task(task);
    throw Error(*monitor_.error());
  }
  sync::spend(virtual_cost::task_start);
  lock.lock();
}

void Crew::work(std::uint32_t number, TaskId task) {
  Thread& self = threads_[number];
  while (true) {
    sync::this_thread::set_name(name_of(task));
    runner_.run(task, number);
    auto lock = monitor_.lock();
    runner_.on_exit(lock, task);
    self.idle = true;
    end_task(task);
    self.assigned.wait(lock, [&] { return self.task || tasks_to_come_ == 0; });
    if (!self.task) return;
    task = *std::exchange(self.task, std::nullopt);
  }
}

void Crew::end_task(TaskId task) {
  monitor_.retire(task);
  if (--live_tasks_ == 0 && monitor_.error()) all_ended_.notify_one();
}

void Crew::dismiss(Monitor::Lock& lock) {
  if (live_tasks_ > 0) monitor_.fail(Error(ErrorKind::internal, "internal error: a task outlived its query"));
  all_ended_.wait(lock, [&] { return live_tasks_ == 0; });
  tasks_to_come_ = 0;
  for (Thread& thread : threads_) {
    if (thread.idle) thread.assigned.notify_one();
  }
}

}  // namespace reweave::engine
