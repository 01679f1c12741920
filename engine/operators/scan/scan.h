#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// The operator for a `Scan` node that `prepare_scans` has seen.
OperatorPtr make_scan(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
