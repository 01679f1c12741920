#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// Loads the columns and builds the indexes that the scans at and below `root` need. It comes before the plan runs,
/// and counts as a call on the tables' catalog. It costs next to nothing the second time.
void prepare_scans(const PlanNode& root);

/// The operator for a `Scan` node that has been prepared.
OperatorPtr make_scan(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
