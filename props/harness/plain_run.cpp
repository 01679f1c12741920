#include "props/harness/plain_run.h"

#include <reweave/sim/run.h>

#include <exception>

#include "engine/data/error.h"

namespace reweave::props {
namespace {

class SlowDisk final : public engine::Environment {
 public:
  explicit SlowDisk(std::chrono::nanoseconds read_delay) : read_delay_(read_delay) {}

  void read_pages(engine::TaskId /*task*/, engine::NodeId /*scan*/, engine::PageRange /*pages*/) override {
    if (read_delay_.count() > 0) sync::this_thread::sleep_for(read_delay_);
  }

 private:
  std::chrono::nanoseconds read_delay_;
};

}  // namespace

std::uint32_t drain(engine::Execution& execution, const BatchSink& sink) {
  while (const std::optional<engine::Batch> batch = execution.next()) sink(*batch);
  return execution.used_threads();
}

std::uint32_t run_simulated(const engine::PreparedPlan& prepared, sim::Strategy& strategy, const BatchSink& sink,
                            const SimulatedRunOptions& options) {
  SlowDisk disk(options.read_delay);
  std::uint32_t used_threads = 0;
  std::exception_ptr error;
  const sim::Outcome outcome = sim::run(strategy, [&] {
    try {
      engine::Execution execution(prepared, {.environment = &disk, .observer = options.observer});
      used_threads = drain(execution, sink);
    } catch (const std::exception&) {
      error = std::current_exception();
    }
  });
  if (error) std::rethrow_exception(error);
  if (outcome.failure)
    throw engine::Error(engine::ErrorKind::internal, "under the scheduler: " + outcome.failure->message);
  return used_threads;
}

}  // namespace reweave::props
