#pragma once

#include "engine/plan/logical/logical.h"
#include "engine/plan/plan.h"
#include "engine/plan/settings.h"
#include "engine/planner/chooser.h"

namespace reweave::engine {

/// A plan for `query` that is right at every DOP. It is serial if the DOP is 1, or if the query is too cheap to gain
/// and nothing forces it. It loads the columns and indexes that the plan reads, so it counts as a call on the catalog.
Plan plan_query(logical::Query query, const Settings& settings, Chooser& chooser);

/// The cheapest plan without an exchange, whatever the hints say about parallelism.
Plan plan_serial_query(logical::Query query, const Settings& settings);

}  // namespace reweave::engine
