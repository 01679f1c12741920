#pragma once

#include <reweave/sync/name.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <type_traits>

namespace reweave::sync {

/// The operations before which a simulated thread may be switched out.
enum class Op : std::uint8_t {
  start,  ///< A new thread begins.
  spawn,
  join,
  yield,
  sleep,
  lock,
  try_lock,
  unlock,
  lock_shared,
  try_lock_shared,
  unlock_shared,
  wait,  ///< Releases the mutex and joins the waiters.
  wake,  ///< Leaves the waiters and takes the mutex again.
  notify_one,
  notify_all,
  load,
  store,
  update,  ///< An atomic read-modify-write.
};

namespace detail {

/// A time on sync::steady_clock.
using Time = std::chrono::nanoseconds;
inline constexpr Time never = Time::max();

/// The identity of a primitive. Its simulated state lives in the run, so an abandoned run leaves nothing locked.
struct Object {
  constexpr Object(Name object_name, Site site) noexcept;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object();

  Name name;
  Site declared;
  mutable std::uint64_t run = 0;  ///< The run that `index` belongs to.
  mutable std::uint32_t index = 0;
};

/// An identity, and the std primitive that serves on OS threads.
template <class Native>
struct Primitive : Object {
  using Object::Object;
  Native native;
};
using Mutex = Primitive<std::mutex>;
using SharedMutex = Primitive<std::shared_mutex>;
using Condition = Primitive<std::condition_variable>;

/// Waits on OS threads with `mutex` held. False if the deadline passed.
bool wait_natively(Condition& condition, Mutex& mutex, Time deadline);

/// What a thread runs.
class Entry {
 public:
  virtual ~Entry() = default;
  virtual void run() = 0;
};

/// Either an OS thread, a task of a run, or (in a recording) both.
struct Thread {
  std::thread native;
  std::uint64_t run = 0;
  std::uint32_t task = 0;
};

/// A wait for an atomic to leave a value.
class AtomicWait {
 public:
  virtual bool changed() const = 0;
  virtual void wait_natively() const = 0;

 protected:
  ~AtomicWait() = default;
};

/// Takes over every operation of the threads in a simulated or recorded run.
class Backend {
 public:
  virtual bool is_simulated() const = 0;
  virtual void create(const Object& object) = 0;
  virtual void destroy(const Object& object) = 0;

  virtual void lock(Mutex& mutex, Site site) = 0;
  virtual bool try_lock(Mutex& mutex, Site site) = 0;
  virtual void unlock(Mutex& mutex, Site site) = 0;
  /// Any of the six lock operations. False if a try failed.
  virtual bool apply(Op op, SharedMutex& mutex, Site site) = 0;

  /// False if the deadline passed.
  virtual bool wait(Condition& condition, Mutex& mutex, Time deadline, Site site) = 0;
  virtual void notify(Op op, Condition& condition, Site site) = 0;

  virtual void await_atomic(const Object& atomic, const AtomicWait& wait, Site site) = 0;
  /// The caller goes on to notify the std::atomic.
  virtual void notify_atomic(Op op, const Object& atomic, Site site) = 0;

  /// The caller operates on the std::atomic between these two.
  virtual void begin_atomic(Op op, const Object& atomic, Site site) = 0;
  virtual void end_atomic(bool changed) = 0;

  virtual Thread spawn(std::unique_ptr<Entry> entry, Name name, Site site) = 0;
  virtual void join(Thread& thread, Site site) = 0;
  /// A joinable thread was destroyed or assigned to.
  virtual void drop(Thread& thread) = 0;
  /// The caller broke a precondition. A simulated run ends here.
  virtual void misuse(const char* what) = 0;
  virtual std::uint32_t current_task() const = 0;
  virtual void set_name(Name name) = 0;
  virtual void yield(Site site) = 0;
  virtual void sleep_until(Time deadline, Site site) = 0;
  virtual Time now() = 0;

  virtual std::uint32_t choose(const char* label, std::uint32_t n) = 0;
  virtual void probe(const char* label) = 0;
  virtual void mark(const char* label, const std::array<std::int64_t, 4>& values) = 0;
  virtual void spend(std::chrono::nanoseconds work) = 0;

 protected:
  ~Backend() = default;
};

/// The calling thread's back end; null on a plain OS thread.
inline constinit thread_local Backend* backend = nullptr;

/// A number that no other run of this process has, and never 0.
std::uint64_t new_run_id();

constexpr Object::Object(Name object_name, Site site) noexcept : name(object_name), declared(site) {
  if (!std::is_constant_evaluated() && backend != nullptr) backend->create(*this);
}

inline Object::~Object() {
  if (backend != nullptr) backend->destroy(*this);
}

}  // namespace detail
}  // namespace reweave::sync
