#pragma once

#include <string_view>

#include "engine/plan/plan.h"
#include "engine/plan/settings.h"
#include "engine/planner/chooser.h"
#include "engine/storage/catalog.h"

// From text to a valid plan, with the catalog's tables cut up as the settings say. Each counts as a call on the
// catalog. A plan of the planner's that the validator refuses is an `internal` error.

namespace reweave::engine {

Plan compile(std::string_view sql, Catalog& catalog, const Settings& settings, Chooser& chooser);

/// The cheapest plan.
Plan compile(std::string_view sql, Catalog& catalog, const Settings& settings);

/// The cheapest plan without an exchange.
Plan compile_serial(std::string_view sql, Catalog& catalog, const Settings& settings);

/// A plan that was saved as JSON.
Plan load_plan(std::string_view json, Catalog& catalog, const Settings& settings);

}  // namespace reweave::engine
