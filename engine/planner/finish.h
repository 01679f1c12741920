#pragma once

#include "engine/plan/plan.h"
#include "engine/plan/settings.h"
#include "engine/planner/chooser.h"

// Passes over the plan that the search has chosen.

namespace reweave::engine {

/// Where a parallel loop join's outer rows lie on so few pages that one thread could be granted them all, deals them
/// out through a round-robin repartition. The plan is numbered before and after.
void spread_few_outer_rows(Plan& plan, const Settings& settings, std::uint32_t dop);

/// Lets each hash join whose build side seems to lack many of the probe side's keys filter the scans below it.
/// The plan is numbered.
void add_bitmaps(Plan& plan, Chooser& chooser);

}  // namespace reweave::engine
