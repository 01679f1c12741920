#include <reweave/sync/backend.h>
#include <reweave/sync/mutex.h>

#include <atomic>

namespace reweave::sync::detail {

std::uint64_t new_run_id() {
  static constinit std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

bool wait_natively(Condition& condition, Mutex& mutex, Time deadline) {
  std::unique_lock lock(mutex.native, std::adopt_lock);
  bool in_time = true;
  if (deadline == never) {
    condition.native.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): the loop is the caller's
  } else {
    const std::chrono::steady_clock::time_point time(deadline);
    in_time = condition.native.wait_until(lock, time) == std::cv_status::no_timeout;
  }
  lock.release();
  return in_time;
}

bool apply_natively(Op op, SharedMutex& mutex) {
  if (op == Op::try_lock) return mutex.native.try_lock();
  if (op == Op::try_lock_shared) return mutex.native.try_lock_shared();
  if (op == Op::lock) mutex.native.lock();
  if (op == Op::unlock) mutex.native.unlock();
  if (op == Op::lock_shared) mutex.native.lock_shared();
  if (op == Op::unlock_shared) mutex.native.unlock_shared();
  return true;
}

}  // namespace reweave::sync::detail
