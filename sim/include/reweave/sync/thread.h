#pragma once

#include <reweave/sync/backend.h>
#include <reweave/sync/clock.h>

#include <chrono>
#include <compare>
#include <cstdint>
#include <memory>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>

namespace reweave::sync {

class thread {
  template <class Function, class... Args>
  static constexpr bool can_run = std::is_invocable_v<std::decay_t<Function>, std::decay_t<Args>...>;

 public:
  /// Tells apart the threads of one run, or the OS threads outside any run. The default is no thread.
  enum class id : std::uint64_t {};

  thread() noexcept = default;

  template <class Function>
    requires can_run<Function>
  explicit thread(Function&& function, Site site = {}) : thread(Name(), std::forward<Function>(function), site) {}

  template <class Function>
    requires can_run<Function>
  thread(Name name, Function&& function, Site site = {}) {
    launch(std::make_unique<Call<std::decay_t<Function>>>(std::forward<Function>(function)), name, site);
  }

  template <class Function, class First, class... Rest>
    requires can_run<Function, First, Rest...>
  thread(Function&& function, First&& first, Rest&&... rest) {
    using Bound = Call<std::decay_t<Function>, std::decay_t<First>, std::decay_t<Rest>...>;
    launch(std::make_unique<Bound>(std::forward<Function>(function), std::forward<First>(first),
                                   std::forward<Rest>(rest)...),
           Name(), {});
  }

  thread(thread&& other) noexcept : state_(std::exchange(other.state_, {})) {}
  thread& operator=(thread&& other) noexcept;
  /// A thread that is still joinable fails a simulated run, and otherwise terminates the program.
  ~thread();

  bool joinable() const noexcept { return state_.run != 0 || state_.native.joinable(); }
  id get_id() const noexcept;
  void join(Site site = {});
  void detach();
  void swap(thread& other) noexcept { std::swap(state_, other.state_); }

  /// The machine's count on OS threads, and always 4 in a simulated or recorded run, so that it replays anywhere.
  static unsigned hardware_concurrency() noexcept;

 private:
  template <class... Parts>
  class Call final : public detail::Entry {
   public:
    template <class... Given>
    explicit Call(Given&&... given) : parts_(std::forward<Given>(given)...) {}
    void run() override {
      std::apply([](Parts&... parts) { invoke(std::move(parts)...); }, parts_);
    }

   private:
    template <class Function, class... Args>
    static void invoke(Function&& function, Args&&... args) {
      std::apply(std::forward<Function>(function), std::forward_as_tuple(std::forward<Args>(args)...));
    }

    std::tuple<Parts...> parts_;
  };

  void launch(std::unique_ptr<detail::Entry> entry, Name name, Site site);
  void drop() noexcept;

  detail::Thread state_;
};

namespace this_thread {

thread::id get_id() noexcept;

/// Names the calling thread in marks and reports from now on.
inline void set_name(Name name) {
  if (detail::backend != nullptr) detail::backend->set_name(name);
}

inline void yield(Site site = {}) { detail::backend ? detail::backend->yield(site) : std::this_thread::yield(); }

template <class Rep, class Period>
void sleep_for(std::chrono::duration<Rep, Period> delay, Site site = {}) {
  detail::backend ? detail::backend->sleep_until(detail::deadline_of(delay), site) : std::this_thread::sleep_for(delay);
}

template <class Clock, class Duration>
void sleep_until(std::chrono::time_point<Clock, Duration> time, Site site = {}) {
  detail::backend ? detail::backend->sleep_until(detail::deadline_of(time), site) : std::this_thread::sleep_until(time);
}

}  // namespace this_thread
}  // namespace reweave::sync
