#pragma once

#include <reweave/sync/backend.h>

#include <atomic>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace reweave::sync {

/// A simulated run is sequentially consistent whatever the memory order; ThreadSanitizer still sees the order given.
template <class T>
class atomic {
  using Order = std::memory_order;
  using Difference = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr Order seq_cst = std::memory_order_seq_cst;

 public:
  using value_type = T;
  static constexpr bool is_always_lock_free = std::atomic<T>::is_always_lock_free;

  constexpr atomic() noexcept : atomic(T()) {}  // NOLINT(modernize-use-equals-default): it delegates.
  constexpr atomic(T value, Site site = {}) noexcept : atomic(value, Name(), site) {}
  constexpr atomic(T value, Name name, Site site = {}) noexcept : object_(name, site), value_(value) {}

  bool is_lock_free() const noexcept { return value_.is_lock_free(); }

  T load(Order order = seq_cst, Site site = {}) const noexcept {
    return access(Op::load, site, [&] { return value_.load(order); });
  }
  void store(T value, Order order = seq_cst, Site site = {}) noexcept {
    access(Op::store, site, [&] { return value_.store(value, order), true; });
  }
  T exchange(T value, Order order = seq_cst, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.exchange(value, order); });
  }

  bool compare_exchange_strong(T& expected, T value, Order order = seq_cst, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.compare_exchange_strong(expected, value, order); });
  }
  bool compare_exchange_strong(T& expected, T value, Order success, Order failure, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.compare_exchange_strong(expected, value, success, failure); });
  }
  /// Never fails spuriously.
  bool compare_exchange_weak(T& expected, T value, Order order = seq_cst, Site site = {}) noexcept {
    return compare_exchange_strong(expected, value, order, site);
  }
  bool compare_exchange_weak(T& expected, T value, Order success, Order failure, Site site = {}) noexcept {
    return compare_exchange_strong(expected, value, success, failure, site);
  }

  T fetch_add(Difference by, Order order = seq_cst, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.fetch_add(by, order); });
  }
  T fetch_sub(Difference by, Order order = seq_cst, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.fetch_sub(by, order); });
  }
  T fetch_and(T bits, Order order = seq_cst, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.fetch_and(bits, order); });
  }
  T fetch_or(T bits, Order order = seq_cst, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.fetch_or(bits, order); });
  }
  T fetch_xor(T bits, Order order = seq_cst, Site site = {}) noexcept {
    return access(Op::update, site, [&] { return value_.fetch_xor(bits, order); });
  }

  operator T() const noexcept { return load(); }
  T operator=(T value) noexcept { return store(value), value; }
  T operator++(int) noexcept { return fetch_add(1); }
  T operator--(int) noexcept { return fetch_sub(1); }
  T operator++() noexcept { return *this += 1; }
  T operator--() noexcept { return *this -= 1; }
  T operator+=(Difference by) noexcept {
    return access(Op::update, {}, [&] { return value_ += by; });
  }
  T operator-=(Difference by) noexcept {
    return access(Op::update, {}, [&] { return value_ -= by; });
  }
  T operator&=(T bits) noexcept { return fetch_and(bits) & bits; }
  T operator|=(T bits) noexcept { return fetch_or(bits) | bits; }
  T operator^=(T bits) noexcept { return fetch_xor(bits) ^ bits; }

  void wait(T old, Order order = seq_cst, Site site = {}) const noexcept {
    if (detail::backend == nullptr) return value_.wait(old, order);
    while (same_bytes(load(order, site), old)) detail::backend->await_atomic(object_, Wait(value_, old), site);
  }
  void notify_one(Site site = {}) noexcept {
    if (detail::backend != nullptr) detail::backend->notify_atomic(Op::notify_one, object_, site);
    value_.notify_one();
  }
  void notify_all(Site site = {}) noexcept {
    if (detail::backend != nullptr) detail::backend->notify_atomic(Op::notify_all, object_, site);
    value_.notify_all();
  }

 private:
  class Wait final : public detail::AtomicWait {
   public:
    Wait(const std::atomic<T>& value, T old) : watched_(value), old_(old) {}
    bool changed() const override { return !same_bytes(watched_.load(std::memory_order_relaxed), old_); }
    void wait_natively() const override { watched_.wait(old_); }

   private:
    const std::atomic<T>& watched_;
    T old_;
  };

  static bool same_bytes(const T& a, const T& b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,bugprone-sizeof-expression): std::atomic compares bytes too
    return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof(T)) == 0;
  }

  template <class Operation>
  auto access(Op op, Site site, Operation operation) const {
    if (detail::backend == nullptr) return operation();
    detail::backend->begin_atomic(op, object_, site);
    // Nothing reads the atomic after the operation proper on an OS thread, where another thread may then destroy it.
    const bool simulated = detail::backend->is_simulated();
    const T before = value_.load(std::memory_order_relaxed);
    const auto result = operation();
    detail::backend->end_atomic(simulated && !same_bytes(before, value_.load(std::memory_order_relaxed)));
    return result;
  }

  detail::Object object_;
  std::atomic<T> value_;
};

}  // namespace reweave::sync
