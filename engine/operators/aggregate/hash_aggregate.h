#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// Past its memory share, it finishes the groups that it has and spills the rows of all others for later passes.
/// A partial one outputs its groups instead, and stops grouping for a while if that saved few rows.
OperatorPtr make_hash_aggregate(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
