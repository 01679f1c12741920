#include <reweave/sim/replay.h>
#include <reweave/sim/run.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <format>
#include <stdexcept>
#include <string>

#include "sim/runtime/backend_scope.h"
#include "sim/runtime/simulation.h"
#include "sim/support/text.h"

namespace reweave::sim {
namespace {

/// The simulation that the calling code is running in, or null.
Simulation* active_simulation() {
  sync::detail::Backend* const backend = sync::detail::backend;
  return backend != nullptr && backend->is_simulated() ? static_cast<Simulation*>(backend) : nullptr;
}

/// Why `thread` is terminating the program.
std::string describe_termination(const std::string& thread) try {
  if (std::current_exception()) throw;
  return thread + " called std::terminate";
} catch (const std::exception& error) {
  return std::format("uncaught exception in {}: {}", thread, error.what());
} catch (...) {
  return std::format("uncaught exception in {}: not a std::exception", thread);
}

std::atomic<std::terminate_handler> programs_terminate_handler = std::abort;

/// Ends only the run, if this is a simulated thread.
void on_terminate() {
  Simulation* const simulation = active_simulation();
  if (simulation == nullptr) return programs_terminate_handler.load()();
  const Hidden hidden;
  Scheduler& scheduler = simulation->scheduler();
  scheduler.fail(FailureKind::exception, describe_termination(scheduler.self().name.str()));
}

void watch_for_termination() {
  if (std::get_terminate() == on_terminate) return;
  // Another OS thread may have come first.
  if (const auto former = std::set_terminate(on_terminate); former != on_terminate) programs_terminate_handler = former;
}

}  // namespace

Outcome run(Strategy& strategy, const Body& body, const RunOptions& options) {
  thread_local Simulation simulation;
  const BackendScope scope(simulation);
  watch_for_termination();
  return simulation.run(strategy, body, options);
}

Outcome run_twice(Strategy& strategy, const Body& body, const RunOptions& options) {
  Outcome first = run(strategy, body, options);
  // ThreadSanitizer reports each race only once.
  if (first.divergence || (first.failure && first.failure->kind == FailureKind::data_race)) return first;
  RunOptions captioned = options;
  captioned.captions = true;
  Outcome second = replay(first.schedule, body, captioned);
  if (!second.divergence && first.failure.has_value() != second.failure.has_value()) {
    second.divergence = Divergence{second.steps() - 1, "only one of the runs failed"};
  }
  if (!second.divergence) return first;
  first.failure = Failure{.kind = FailureKind::nondeterminism,
                          .message = "a second run differed at step " + std::to_string(second.divergence->step) + ": " +
                                     second.divergence->reason,
                          .schedule = std::move(second.schedule),
                          .captions = std::move(second.captions),
                          .preemptions = second.preemptions};
  return first;
}

void require(bool condition, std::string_view message, Site site) {
  if (condition) return;
  Simulation* const simulation = active_simulation();
  if (simulation == nullptr) throw std::logic_error(std::string(message) + " (" + describe(site) + ")");
  const Hidden hidden;
  simulation->scheduler().fail(FailureKind::requirement, std::string(message), site);
}

bool await_step(std::uint64_t step) {
  Simulation* const simulation = active_simulation();
  if (simulation == nullptr) throw std::logic_error("await_step was called outside a simulated run");
  const Hidden hidden;
  return simulation->scheduler().await_step(step);
}

const Schedule* current_schedule() noexcept {
  Simulation* const simulation = active_simulation();
  return simulation != nullptr ? &simulation->scheduler().world().schedule : nullptr;
}

}  // namespace reweave::sim
