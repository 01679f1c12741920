#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/run/prepared_plan.h"
#include "engine/run/profile.h"

// A plan in the formats of other tools. The user's names, values and SQL stay text in each.

namespace reweave::engine {

/// A plan and, if it has run, what it did.
struct PlanReport {
  const PreparedPlan& prepared;
  std::string_view sql;
  const Profile* profile = nullptr;
  std::optional<std::uint32_t> used_threads;
};

/// A Graphviz graph in which rows flow from right to left, with a cluster for each branch.
std::string to_dot(const PlanReport& report);

/// Showplan XML, as SQL Server's tools read it. A plan holds no costs, so an operator's is its estimated rows.
std::string to_sqlplan(const PlanReport& report);

}  // namespace reweave::engine
