#pragma once

#include <reweave/sim/outcome.h>
#include <reweave/sim/schedule.h>
#include <reweave/sim/strategy.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace reweave::sim {

/// The program under test. It is called once a run, and must begin each from the same state.
using Body = std::function<void()>;

/// Calls `action` just before the operation of step `step`, on the stack of the thread that takes it.
/// The action must not use the primitives of <reweave/sync.h>; for that, see `await_step`.
struct Breakpoint {
  std::uint64_t step = ~std::uint64_t{0};
  std::function<void()> action{};
};

struct RunOptions {
  std::uint64_t max_steps = 20'000'000;
  /// How many yields, sleeps, time-outs, failed tries and unchanged rereads make a livelock, if meanwhile no thread
  /// starts, ends, wakes another, changes an atomic, marks or spends, and no thread is doing anything but spin or wait.
  std::uint64_t max_idle_steps = 1'000'000;
  /// Of each thread. Pages are committed only when touched, and stacks are kept for the next run.
  std::size_t stack_bytes = std::size_t{8} << 20U;
  Freedoms freedoms{};
  /// Fill Outcome::captions.
  bool captions = false;
  Breakpoint breakpoint{};
};

/// Runs `body` once, on fibers of the calling thread, until every thread has ended or something fails.
/// Several OS threads may each run their own program. A run inside a run throws std::logic_error.
Outcome run(Strategy& strategy, const Body& body, const RunOptions& options = {});

/// Runs `body`, and then again on the same schedule. If the two differ, the failure is `nondeterminism` and names the
/// first step that did.
Outcome run_twice(Strategy& strategy, const Body& body, const RunOptions& options = {});

/// Unless `condition` holds, ends the run with a failure. Outside a simulated run it throws std::logic_error.
void require(bool condition, std::string_view message = "requirement failed", Site site = {});

/// Holds the calling thread of a simulated run until `step` steps have been taken. From then on it runs ahead of all
/// others whenever it can, so what it does next (a cancel, say) happens at that step.
/// Returns false, early, if no other thread can run.
bool await_step(std::uint64_t step);

/// The schedule so far of the calling thread's simulated run, or null. Safe to call from a crash handler.
const Schedule* current_schedule() noexcept;

}  // namespace reweave::sim
