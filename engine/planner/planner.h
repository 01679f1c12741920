#pragma once

#include "engine/plan/logical.h"
#include "engine/plan/plan.h"
#include "engine/plan/settings.h"
#include "engine/planner/chooser.h"
#include "engine/storage/catalog.h"

namespace reweave::engine {

/// A plan for `query` that is right at every DOP. It is serial if the DOP is 1, or if the query is too cheap to gain
/// and nothing forces it. Loads from `catalog` the columns and indexes that the plan reads.
Plan plan_query(logical::Query query, Catalog& catalog, const Settings& settings, Chooser& chooser);

/// The cheapest plan without an exchange, whatever the hints say about parallelism.
Plan plan_serial_query(logical::Query query, Catalog& catalog, const Settings& settings);

}  // namespace reweave::engine
