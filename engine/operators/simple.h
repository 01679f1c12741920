#pragma once

#include "engine/operators/context.h"

// The operators that hold no rows.

namespace reweave::engine {

OperatorPtr make_constant_scan(const PlanNode& node, ExecutionContext& context);
OperatorPtr make_filter(const PlanNode& node, ExecutionContext& context);
OperatorPtr make_project(const PlanNode& node, ExecutionContext& context);
OperatorPtr make_top(const PlanNode& node, ExecutionContext& context);
OperatorPtr make_concat(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
