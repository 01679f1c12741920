#pragma once

#include <string>
#include <string_view>

#include "engine/plan/plan.h"
#include "engine/storage/catalog.h"

namespace reweave::engine {

inline constexpr int plan_format_version = 1;

/// The plan as indented JSON, which a person can edit.
std::string plan_to_json(const Plan& plan);

/// Reads a plan and validates it. It numbers the nodes, works out their columns, and loads from `catalog` the columns
/// and indexes that they read. Throws `bad_input` with the place and the cause.
Plan plan_from_json(std::string_view text, Catalog& catalog);

}  // namespace reweave::engine
