#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// NULLs count as equal.
OperatorPtr make_segment(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
