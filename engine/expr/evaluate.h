#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/batch.h"
#include "engine/data/value.h"
#include "engine/expr/expr.h"

// Evaluation keeps no state. It throws `overflow` or `query` for a row's error, but never from a branch of CASE,
// coalesce, AND or OR that the row does not reach. It touches only the columns that the expression reads.

namespace reweave::engine {

/// By slot.
using Parameters = std::span<const Value>;

/// A value of the expression's type for each row. The result needs neither `expr` nor `parameters` to stay alive.
Vector evaluate(const Expr& expr, const Batch& batch, Parameters parameters = {});

/// For an expression that reads no column.
Value evaluate_scalar(const Expr& expr, Parameters parameters = {});

/// Sets `rows` to those for which `predicate` is true, ascending. Reusing `rows` saves its allocation.
void select_rows(const Expr& predicate, const Batch& batch, Parameters parameters, std::vector<std::uint32_t>& rows);

}  // namespace reweave::engine
