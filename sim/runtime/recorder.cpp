#include <reweave/sim/record.h>
#include <reweave/sync/mutex.h>

#include <exception>
#include <stdexcept>
#include <thread>
#include <utility>

#include "sim/runtime/backend_scope.h"
#include "sim/runtime/journal.h"

namespace reweave::sim {
namespace {

/// The back end of one recorded OS thread: the std primitives, and a line in the journal for each operation.
class RecordedThread final : public sync::detail::Backend {
  using Object = sync::detail::Object;
  using Mutex = sync::detail::Mutex;
  using Condition = sync::detail::Condition;
  using Time = sync::detail::Time;

 public:
  /// Runs `work` on the calling thread, as `task`.
  template <class Work>
  static void run(std::shared_ptr<Journal> journal, TaskId task, Name name, Work work) {
    RecordedThread thread(std::move(journal), task, name);
    const BackendScope scope(thread);
    thread.log(Op::start);
    work();
    thread.journal_->end_task();
  }

  bool is_simulated() const override { return false; }
  void create(const Object& /*object*/) override {}
  void destroy(const Object& /*object*/) override {}

  void lock(Mutex& mutex, Site /*site*/) override {
    mutex.native.lock();
    log(Op::lock, &mutex);
  }

  bool try_lock(Mutex& mutex, Site /*site*/) override {
    const bool taken = mutex.native.try_lock();
    log(Op::try_lock, &mutex, taken ? 0 : 1);
    return taken;
  }

  void unlock(Mutex& mutex, Site /*site*/) override {
    log(Op::unlock, &mutex);
    mutex.native.unlock();
  }

  bool apply(Op op, sync::detail::SharedMutex& mutex, Site /*site*/) override {
    const bool releases = op == Op::unlock || op == Op::unlock_shared;
    if (releases) log(op, &mutex);
    const bool done = sync::detail::apply_natively(op, mutex);
    if (!releases) log(op, &mutex, done ? 0 : 1);
    return done;
  }

  bool wait(Condition& condition, Mutex& mutex, Time deadline, Site /*site*/) override {
    const std::uint32_t ordinal = log_wait(condition, nullptr);
    const bool in_time = sync::detail::wait_natively(condition, mutex, deadline);
    log_wake(ordinal, in_time);
    return in_time;
  }

  void notify(Op op, Condition& condition, Site /*site*/) override {
    log(op, &condition);
    op == Op::notify_one ? condition.native.notify_one() : condition.native.notify_all();
  }

  void await_atomic(const Object& atomic, const sync::detail::AtomicWait& wait, Site /*site*/) override {
    const std::uint32_t ordinal = log_wait(atomic, &wait);
    wait.wait_natively();
    log_wake(ordinal, true);
  }

  void notify_atomic(Op op, const Object& atomic, Site /*site*/) override { log(op, &atomic); }

  void begin_atomic(Op op, const Object& atomic, Site /*site*/) override {
    atomic_lock_ = journal_->lock();
    last_step_ = journal_->add_step(atomic_lock_, {task_, op, journal_->ordinal(atomic_lock_, atomic)});
  }
  void end_atomic(bool /*changed*/) override { atomic_lock_.unlock(); }

  sync::detail::Thread spawn(std::unique_ptr<sync::detail::Entry> entry, Name name, Site /*site*/) override {
    Journal::Lock held = journal_->lock();
    const TaskId child = journal_->begin_task(held);
    last_step_ = journal_->add_step(held, {task_, Op::spawn, 0, child});
    held.unlock();
    if (name.pattern == nullptr) name = Name("thread {}", child);
    std::thread native([journal = journal_, child, name, owned = std::move(entry)]() mutable {
      run(std::move(journal), child, name, [&] { std::exchange(owned, nullptr)->run(); });
    });
    return {std::move(native), journal_->run_id(), child};
  }

  void join(sync::detail::Thread& thread, Site /*site*/) override {
    if (thread.native.joinable()) thread.native.join();
    if (thread.run == journal_->run_id()) log(Op::join, nullptr, thread.task);
  }

  void drop(sync::detail::Thread& /*thread*/) override {}
  void misuse(const char* /*what*/) override {}
  std::uint32_t current_task() const override { return task_; }
  void set_name(Name name) override { name_ = name; }

  void yield(Site /*site*/) override {
    std::this_thread::yield();
    log(Op::yield);
  }

  void sleep_until(Time deadline, Site /*site*/) override {
    std::this_thread::sleep_until(std::chrono::steady_clock::time_point(deadline));
    log(Op::sleep);
  }

  Time now() override {
    const Time time = std::chrono::steady_clock::now().time_since_epoch();
    log_event(Event::Kind::clock, "", {time.count()});
    return time;
  }

  std::uint32_t choose(const char* label, std::uint32_t n) override {
    log_event(Event::Kind::choice, label, {0, n});
    return 0;
  }
  void mark(const char* label, const std::array<std::int64_t, 4>& values) override {
    log_event(Event::Kind::mark, label, values);
  }
  void probe(const char* /*label*/) override {}
  void spend(std::chrono::nanoseconds /*work*/) override {}

 private:
  RecordedThread(std::shared_ptr<Journal> journal, TaskId task, Name name)
      : journal_(std::move(journal)), task_(task), name_(name) {}

  void log(Op op, const Object* object = nullptr, std::uint32_t value = 0) {
    const Journal::Lock held = journal_->lock();
    last_step_ = journal_->add_step(held, {task_, op, object != nullptr ? journal_->ordinal(held, *object) : 0, value});
  }

  void log_event(Event::Kind kind, const char* label, const std::array<std::int64_t, 4>& values) {
    journal_->add_event(journal_->lock(), {kind, last_step_, name_, label, values});
  }

  /// Returns the object's ordinal, since a condition may be destroyed before its waiter wakes.
  std::uint32_t log_wait(const Object& object, const sync::detail::AtomicWait* wait) {
    const Journal::Lock held = journal_->lock();
    const std::uint32_t ordinal = journal_->ordinal(held, object);
    const std::uint32_t value = wait != nullptr && wait->changed() ? Journal::not_parked : 0;
    last_step_ = journal_->add_step(held, {task_, Op::wait, ordinal, value});
    journal_->add_event(held, {Event::Kind::spurious, last_step_, name_});
    return ordinal;
  }

  void log_wake(std::uint32_t ordinal, bool in_time) {
    last_step_ = journal_->add_step(journal_->lock(), {task_, Op::wake, ordinal, in_time ? 0U : 1U});
  }

  std::shared_ptr<Journal> journal_;
  TaskId task_;
  Name name_;
  std::uint32_t last_step_ = 0;
  Journal::Lock atomic_lock_;
};

}  // namespace

Recorder::Recorder() : journal_(std::make_shared<Journal>()) {}

void Recorder::run(const Body& body) {
  if (journal_->begin_task(journal_->lock()) != 0) throw std::logic_error("a Recorder records only one run");
  RecordedThread::run(journal_, 0, Name("main"), std::cref(body));
}

Schedule Recorder::snapshot() const { return journal_->snapshot(); }

Schedule record(const Body& body) {
  Recorder recorder;
  recorder.run(body);
  return recorder.snapshot();
}

}  // namespace reweave::sim
