#pragma once

#include <reweave/sim/strategy.h>

#include <chrono>
#include <cstdint>
#include <functional>

#include "engine/run/execution.h"

// Runs that are watched at most, and not judged. The query's error, or the sink's exception, passes through.

namespace reweave::props {

using BatchSink = std::function<void(const engine::Batch&)>;

/// Gives every batch to `sink`. Returns the threads used.
std::uint32_t drain(engine::Execution& execution, const BatchSink& sink);

struct SimulatedRunOptions {
  engine::Observer* observer = nullptr;
  /// Virtual time that each read of pages takes, as with a cold cache.
  std::chrono::nanoseconds read_delay{};
};

/// The same under the scheduler, whose own failure comes out as an `internal` error.
std::uint32_t run_simulated(const engine::PreparedPlan& prepared, sim::Strategy& strategy, const BatchSink& sink,
                            const SimulatedRunOptions& options = {});

}  // namespace reweave::props
