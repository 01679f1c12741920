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

/// The operators and how they nest, without tables, columns or expressions, such as
/// `stream_aggregate:global(gather(stream_aggregate:partial(scan:parallel)))`.
std::string shape_of(const Plan& plan);

}  // namespace reweave::engine
