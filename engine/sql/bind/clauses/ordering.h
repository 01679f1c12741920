#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "engine/sql/bind/build/relation.h"
#include "engine/sql/syntax/tree.h"

// What the terms of ORDER BY and GROUP BY have in common, in a simple SELECT and in a compound.

namespace reweave::engine::binder {

/// The result column that `term` gives by its number, if it is one. Throws `bad_sql` if there is no such column.
std::optional<std::size_t> find_position(const syntax::Expression& term, std::size_t columns);

/// `traits` under the outermost COLLATE of `term`, if it has one.
Traits with_collation_of(const syntax::Expression& term, Traits traits);

/// Sorts by `values`, which have a term and a collation each.
void sort_by(Relation& relation, std::span<const syntax::OrderTerm> terms, std::span<const Operand> values,
             Context& context);

}  // namespace reweave::engine::binder
