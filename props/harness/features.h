#pragma once

#include <reweave/sim/outcome.h>

#include <cstdint>
#include <functional>

#include "engine/run/prepared_plan.h"

// Feedback for a fuzzer, beyond the edges of the code. A feature is a well-mixed hash that names no table, node or
// worker, so that there are some thousands in all. One may come several times.

namespace reweave::props {

using FeatureSink = std::function<void(std::uint64_t)>;

/// Each operator with its variant, alone and with its parent and grandparent; and the count of branches with the DOP.
void add_plan_features(const engine::PreparedPlan& plan, const FeatureSink& sink);

/// The probes reached, and which event followed which at each kind of exchange, by the same task or another.
void add_run_features(const engine::PreparedPlan& plan, const sim::Outcome& outcome, const FeatureSink& sink);

}  // namespace reweave::props
