// The simulated back end's locks, waits and atomics.

#include <algorithm>

#include "sim/runtime/simulation.h"

namespace reweave::sim {

/// The running task becomes the owner, and stops being a contender if it was one.
[[gnu::always_inline]] inline void Simulation::take(ObjectId mutex) {
  const TaskId self = world().current;
  world().objects[mutex].owner = self;
  Contenders& contenders = world().object_records[mutex].contenders;
  contenders.remove(self);
  contenders.erase_from(world().runnable);
}

[[gnu::always_inline]] inline void Simulation::give_up(ObjectId mutex) {
  TaskId& owner = world().objects[mutex].owner;
  if (owner != world().current) [[unlikely]]
    fail_on("released ", "mutex", mutex, ", which it did not hold");
  owner = no_task;
  ++changes_;
  world().object_records[mutex].contenders.insert_into(world().runnable);
}

void Simulation::lock(Mutex& mutex, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(mutex);
  scheduler_.self().mutex = id;
  world().object_records[id].contenders.add(world().current);
  if (world().objects[id].owner != no_task) scheduler_.disable(world().current);
  step_on(Op::lock, id, site);
  take(id);
  observe(&mutex);
}

bool Simulation::try_succeeds(bool available) {
  if (available && ask({Question::Kind::failed_try}) == 0) return true;
  scheduler_.last_step().value = 1;
  scheduler_.note_idle();
  return false;
}

bool Simulation::try_lock(Mutex& mutex, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(mutex);
  step_on(Op::try_lock, id, site);
  if (!try_succeeds(world().objects[id].owner == no_task)) return false;
  take(id);
  observe(&mutex);
  return true;
}

void Simulation::unlock(Mutex& mutex, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(mutex);
  step_on(Op::unlock, id, site);
  give_up(id);
  publish(&mutex);
}

bool Simulation::is_available(ObjectId mutex, Op op) {
  const bool shares = op == Op::lock_shared || op == Op::try_lock_shared;
  return world().objects[mutex].owner == no_task && (shares || world().object_records[mutex].readers.empty());
}

bool Simulation::apply(Op op, sync::detail::SharedMutex& mutex, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(mutex);
  const TaskId self = world().current;
  if (op == Op::lock || op == Op::lock_shared) {
    scheduler_.self().mutex = id;
    world().object_records[id].contenders.add(self);
    if (!is_available(id, op)) scheduler_.disable(self);
  }
  step_on(op, id, site);
  if ((op == Op::try_lock || op == Op::try_lock_shared) && !try_succeeds(is_available(id, op))) return false;

  // Readers publish at an address of their own, so that they are ordered with writers but not with each other.
  void* const writes = &mutex;
  void* const reads = &mutex.index;
  ObjectRecord& record = world().object_records[id];
  record.contenders.remove(self);
  if (op == Op::unlock) {
    give_up(id);
    publish(writes);
  } else if (op == Op::unlock_shared) {
    const auto reader = std::ranges::find(record.readers, self);
    if (reader == record.readers.end()) fail_on("released ", "mutex", id, ", which it did not share");
    record.readers.erase(reader);
    publish(reads);
  } else if (op == Op::lock || op == Op::try_lock) {
    world().objects[id].owner = self;
    observe(writes);
    observe(reads);
  } else {
    record.readers.push_back(self);
    observe(writes);
  }
  for (const TaskId task : record.contenders) {
    is_available(id, world().tasks[task].op) ? scheduler_.enable(task) : scheduler_.disable(task);
  }
  return true;
}

/// Makes the running task a waiter. True if its wait may end spuriously.
/// That is decided now, because a waiter that could always wake would hide every lost notification.
[[gnu::always_inline]] inline bool Simulation::park(ObjectId object, ObjectId mutex, Time deadline) {
  static constexpr Question question{Question::Kind::spurious_wake};
  const bool spurious = scheduler_.freedoms().spurious_wakes && ask(question) != 0;
  world().object_records[object].waiters.push_back(world().current);
  scheduler_.self().notified = false;
  scheduler_.self().mutex = mutex;
  scheduler_.pause(deadline);
  if (spurious) {
    scheduler_.last_step().value = 1;
    log(Event::Kind::spurious, "", {});
    scheduler_.release(world().current);
  }
  return spurious;
}

/// Ends the running task's wait. False if it timed out.
[[gnu::always_inline]] inline bool Simulation::unpark(ObjectId object, bool spurious) {
  TaskState& self = scheduler_.self();
  if (!self.notified) std::erase(world().object_records[object].waiters, world().current);
  if (self.deadline == sync::detail::never) return true;
  const bool woken = self.notified || spurious;
  if (woken && !(scheduler_.freedoms().early_timeouts && ask({Question::Kind::late_wake}) != 0)) {
    self.deadline = sync::detail::never;
    return true;
  }
  scheduler_.last_step().value = 1;
  end_pause();
  return false;
}

bool Simulation::wait(Condition& condition, Mutex& mutex, Time deadline, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(condition);
  const ObjectId mutex_id = id_of(mutex);
  scheduler_.self().mutex = mutex_id;
  step_on(Op::wait, id, site);
  const std::vector<TaskId>& waiters = world().object_records[id].waiters;
  if (!waiters.empty() && world().tasks[waiters.front()].mutex != mutex_id) [[unlikely]] {
    fail_on("waited on ", "condition", id, " with a different mutex from another waiter's");
  }
  give_up(mutex_id);
  publish(&mutex);
  const bool spurious = park(id, mutex_id, deadline);

  // Once its waiters are notified a condition may be destroyed, so only the mutex must still be there.
  scheduler_.step(Op::wake, id, site);
  demand_alive(mutex_id);
  take(mutex_id);
  observe(&mutex);
  return unpark(id, spurious);
}

[[gnu::always_inline]] inline void Simulation::wake(TaskId task) {
  world().tasks[task].notified = true;
  scheduler_.release(task);
}

[[gnu::always_inline]] inline void Simulation::wake_waiters(Op op, ObjectId object) {
  std::vector<TaskId>& waiters = world().object_records[object].waiters;
  if (waiters.empty()) return;
  scheduler_.note_progress();
  if (op == Op::notify_all) {
    for (const TaskId task : waiters) wake(task);
    return waiters.clear();
  }
  const auto count = static_cast<std::uint32_t>(waiters.size());
  const std::uint32_t index = count == 1 ? 0 : ask({Question::Kind::which_waiter, count, "", waiters});
  scheduler_.last_step().value = waiters[index] + 1;
  wake(waiters[index]);
  waiters[index] = waiters.back();
  waiters.pop_back();
}

void Simulation::notify(Op op, Condition& condition, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(condition);
  step_on(op, id, site);
  wake_waiters(op, id);
}

void Simulation::notify_atomic(Op op, const Object& atomic, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(atomic);
  step_on(op, id, site);
  wake_waiters(op, id);
}

void Simulation::await_atomic(const Object& atomic, const sync::detail::AtomicWait& wait, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(atomic);
  scheduler_.self().mutex = 0;
  step_on(Op::wait, id, site);
  const bool spurious = park(id, 0, sync::detail::never);
  if (wait.changed()) {
    world().object_records[id].waiters.pop_back();
    wake(world().current);
  }
  scheduler_.step(Op::wake, id, site);
  unpark(id, spurious);
}

void Simulation::begin_atomic(Op op, const Object& atomic, Site site) {
  const Hidden hidden;
  const ObjectId id = id_of(atomic);
  step_on(op, id, site);
  open_atomic_ = id;
}

void Simulation::end_atomic(bool changed) {
  const Hidden hidden;
  TaskState& self = scheduler_.self();
  if (changed) {
    ++changes_;
    scheduler_.note_change();
  }
  const bool reread = std::exchange(world().object_records[open_atomic_].seen_at, changes_) == changes_;
  self.rereads = reread ? self.rereads + 1 : 0;
  if (reread) scheduler_.note_idle();
}

}  // namespace reweave::sim
