#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// Binds the parameters and reopens the right input for each left row. Small results share a batch.
OperatorPtr make_loop_join(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
