#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// Joins in memory if the build side fits its share, and else partitions both sides in one file.
OperatorPtr make_hash_join(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
