#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// Holds one group between batches. Only the values of a DISTINCT call can spill.
OperatorPtr make_stream_aggregate(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
