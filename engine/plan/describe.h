#pragma once

#include <string>
#include <string_view>

#include "engine/plan/names.h"
#include "engine/plan/plan.h"

namespace reweave::engine {

/// In SQL Server's words, such as "Clustered Index Scan", "Hash Match" or "Repartition Streams".
std::string_view operator_name(const PlanNode& node);

/// One line on what the node does, with columns by their labels. It may be empty, and holds the user's text unescaped.
std::string operator_detail(const PlanNode& node);

}  // namespace reweave::engine
