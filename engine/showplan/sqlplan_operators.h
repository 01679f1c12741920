#pragma once

#include <functional>

#include "engine/showplan/sqlplan_parts.h"

namespace reweave::engine::sqlplan {

using AddRelOp = std::function<void(Element parent, const PlanNode& node)>;

/// Gives `rel_op` its `PhysicalOp`, its `LogicalOp` and the element that is particular to the node's operator.
/// It calls `add_input` for each input, at the place where the schema wants it.
void add_operator(Element rel_op, const PlanNode& node, const AddRelOp& add_input);

}  // namespace reweave::engine::sqlplan
