#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// Holds a batch of each input, and all the right rows of one key.
OperatorPtr make_merge_join(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
