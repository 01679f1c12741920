#pragma once

#include "engine/sql/bind/block.h"

// A subquery becomes a join among the steps of its clause, and its value a column that the join adds.

namespace reweave::engine::binder {

Operand bind_subquery(const syntax::Expression& expression, Block& block);

/// For a subquery in parentheses alone, which may have several columns.
Row bind_first_row(const syntax::Expression& expression, Block& block);

}  // namespace reweave::engine::binder
