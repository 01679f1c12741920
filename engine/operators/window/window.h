#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// Outputs a batch as soon as it has seen all the rows that its calls look ahead to. Rows that wait can spill.
OperatorPtr make_window(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
