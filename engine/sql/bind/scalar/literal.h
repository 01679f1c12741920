#pragma once

#include <cstdint>
#include <optional>

#include "engine/data/value.h"
#include "engine/sql/syntax/tree.h"

namespace reweave::engine::binder {

/// Nothing unless `expression` is a literal of the kind `truth`.
std::optional<bool> literal_truth(const syntax::Expression& expression);

/// The value of a literal, or of a number with a minus sign before it. Nothing for any other expression.
std::optional<Value> literal_value(const syntax::Expression& expression);

/// An integer literal of 32 bits, with any signs before it: what ORDER BY and GROUP BY take for a position.
std::optional<std::int64_t> small_integer(const syntax::Expression& expression);

Collation find_collation(const syntax::Name& name);

/// What lies under any COLLATE operators.
const syntax::Expression& without_collate(const syntax::Expression& expression);

}  // namespace reweave::engine::binder
