#pragma once

#include <reweave/sim/run.h>
#include <reweave/sync/backend.h>

#include <cstdint>
#include <string>
#include <vector>

#include "sim/runtime/scheduler.h"

namespace reweave::sim {

/// The simulated back end: what each primitive means, in terms of which tasks can run. One serves an OS thread.
/// A task that wants a held mutex is not runnable, so no step is wasted on finding that out.
class Simulation final : public sync::detail::Backend {
  using Object = sync::detail::Object;
  using Mutex = sync::detail::Mutex;
  using Condition = sync::detail::Condition;
  using Time = sync::detail::Time;

 public:
  /// If the program calls exit() inside a run, its static objects outlive this.
  ~Simulation() { sync::detail::backend = nullptr; }

  Outcome run(Strategy& strategy, const Body& body, const RunOptions& options);
  Scheduler& scheduler() { return scheduler_; }

  bool is_simulated() const override { return true; }
  void create(const Object& object) override;
  void destroy(const Object& object) override;

  void lock(Mutex& mutex, Site site) override;
  bool try_lock(Mutex& mutex, Site site) override;
  void unlock(Mutex& mutex, Site site) override;
  bool apply(Op op, sync::detail::SharedMutex& mutex, Site site) override;

  bool wait(Condition& condition, Mutex& mutex, Time deadline, Site site) override;
  void notify(Op op, Condition& condition, Site site) override;
  void await_atomic(const Object& atomic, const sync::detail::AtomicWait& wait, Site site) override;
  void notify_atomic(Op op, const Object& atomic, Site site) override;
  void begin_atomic(Op op, const Object& atomic, Site site) override;
  void end_atomic(bool changed) override;

  sync::detail::Thread spawn(std::unique_ptr<sync::detail::Entry> entry, Name name, Site site) override;
  void join(sync::detail::Thread& thread, Site site) override;
  void drop(sync::detail::Thread& thread) override;
  void misuse(const char* what) override;
  std::uint32_t current_task() const override;
  void set_name(Name name) override;
  void yield(Site site) override;
  void sleep_until(Time deadline, Site site) override;
  Time now() override;

  std::uint32_t choose(const char* label, std::uint32_t n) override;
  void probe(const char* label) override;
  void mark(const char* label, const std::array<std::int64_t, 4>& values) override;
  void spend(std::chrono::nanoseconds work) override;

 private:
  ObjectId id_of(const Object& object) {
    if (object.run != run_id_) [[unlikely]]
      adopt(object);
    return object.index;
  }

  /// A step on an object, which must have survived until it.
  [[gnu::always_inline]] void step_on(Op op, ObjectId object, Site site) {
    scheduler_.step(op, object, site);
    demand_alive(object);
  }

  void demand_alive(ObjectId object) {
    if (world().objects[object].destroyed_at != 0) [[unlikely]]
      fail_on("used ", "primitive", object, " after its destruction");
  }

  World& world() { return scheduler_.world(); }
  void add_object(const Object& object, std::uint64_t key);
  void adopt(const Object& object);
  [[noreturn]] void fail_on(const char* before, const char* noun, ObjectId object, const char* after = "");
  [[noreturn]] void fail_as_misuse(const std::string& what);
  std::uint32_t ask(const Question& question) {
    return std::min(scheduler_.strategy().pick_number(world(), question), question.n - 1);
  }
  void log(Event::Kind kind, const char* label, const std::array<std::int64_t, 4>& values);

  void take(ObjectId mutex);
  void give_up(ObjectId mutex);
  bool try_succeeds(bool available);
  bool is_available(ObjectId mutex, Op op);
  bool park(ObjectId object, ObjectId mutex, Time deadline);
  bool unpark(ObjectId object, bool spurious);
  void wake(TaskId task);
  void wake_waiters(Op op, ObjectId object);
  void end_pause();

  Scheduler scheduler_;
  std::uint64_t run_id_ = 0;
  /// Counts atomic writes that changed a value, and unlocks. While it stands still, a reread learns nothing.
  std::uint64_t changes_ = 0;
  std::uint64_t clock_readings_ = 0;
  ObjectId open_atomic_ = 0;  ///< Between `begin_atomic` and `end_atomic`.
  std::vector<ProbeCount> probes_;
};

}  // namespace reweave::sim
