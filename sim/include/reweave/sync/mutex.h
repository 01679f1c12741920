#pragma once

#include <reweave/sync/backend.h>

#include <mutex>

namespace reweave::sync {

class mutex {
 public:
  constexpr mutex(Site site = {}) noexcept : state_(Name(), site) {}
  constexpr explicit mutex(Name name, Site site = {}) noexcept : state_(name, site) {}

  void lock(Site site = {}) { detail::backend ? detail::backend->lock(state_, site) : state_.native.lock(); }
  bool try_lock(Site site = {}) {
    return detail::backend ? detail::backend->try_lock(state_, site) : state_.native.try_lock();
  }
  void unlock(Site site = {}) { detail::backend ? detail::backend->unlock(state_, site) : state_.native.unlock(); }

 private:
  friend class condition_variable;
  detail::Mutex state_;
};

namespace detail {
/// Performs one of the six lock operations. False if a try failed.
bool apply_natively(Op op, SharedMutex& mutex);
}  // namespace detail

class shared_mutex {
 public:
  shared_mutex(Site site = {}) noexcept : state_(Name(), site) {}
  explicit shared_mutex(Name name, Site site = {}) noexcept : state_(name, site) {}

  void lock(Site site = {}) { apply(Op::lock, site); }
  bool try_lock(Site site = {}) { return apply(Op::try_lock, site); }
  void unlock(Site site = {}) { apply(Op::unlock, site); }
  void lock_shared(Site site = {}) { apply(Op::lock_shared, site); }
  bool try_lock_shared(Site site = {}) { return apply(Op::try_lock_shared, site); }
  void unlock_shared(Site site = {}) { apply(Op::unlock_shared, site); }

 private:
  bool apply(Op op, Site site) {
    return detail::backend ? detail::backend->apply(op, state_, site) : detail::apply_natively(op, state_);
  }

  detail::SharedMutex state_;
};

/// A std::unique_lock whose steps are reported at the line that declares it, rather than inside the standard library.
template <class Mutex>
class unique_lock : public std::unique_lock<Mutex> {
 public:
  using std::unique_lock<Mutex>::unique_lock;
  explicit unique_lock(Mutex& target, Site site = {})
      : std::unique_lock<Mutex>((target.lock(site), target), std::adopt_lock), site_(site) {}
  unique_lock(unique_lock&&) noexcept = default;
  unique_lock& operator=(unique_lock&&) noexcept = default;
  ~unique_lock() {
    if (this->owns_lock()) this->release()->unlock(site_);
  }

 private:
  Site site_;
};

}  // namespace reweave::sync
