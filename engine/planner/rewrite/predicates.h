#pragma once

#include <optional>
#include <vector>

#include "engine/plan/logical/column_set.h"

// What follows from a condition.

namespace reweave::engine::logical {

/// Adds `conjunct` unless it is there already.
void add_conjunct(std::vector<Expr>& conjuncts, const Expr& conjunct);

/// The conjuncts of `predicate`, with what all the branches of an OR have in common taken out of it.
std::vector<Expr> factored_conjuncts(const Expr& predicate);

/// For an OR that reads other columns too, a weaker condition on `columns` alone, if every branch has one.
std::optional<Expr> implied_condition_on(const Expr& conjunct, const ColumnSet& columns);

/// The comparisons with constants among `facts`, restated for each column that `equalities` equate with theirs.
std::vector<Expr> transitive_conditions(const std::vector<Expr>& facts, const std::vector<Expr>& equalities);

/// Whether `conjunct` cannot be true when all of `columns` are NULL.
bool rejects_nulls(const Expr& conjunct, const ColumnSet& columns);

}  // namespace reweave::engine::logical
