#pragma once

#include "engine/operators/context.h"

namespace reweave::engine {

/// A stable sort. Past its memory share it writes sorted runs to one file and merges them.
OperatorPtr make_sort(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
