#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/sql/bind/block.h"

// Binding an expression adds what it needs to `block`: joins for its subqueries to the current clause's steps, and its
// aggregate and window calls.

namespace reweave::engine::binder {

Operand bind_scalar(const syntax::Expression& expression, Block& block);
std::vector<Operand> bind_scalars(std::span<const syntax::Expression> expressions, Block& block);

/// Takes `(a, b)` and a subquery of several columns too.
Row bind_row(const syntax::Expression& expression, Block& block);

/// An integer that is true, false or NULL as the expression is.
Expr bind_condition(const syntax::Expression& expression, Block& block);

/// The value of an expression that must be a constant integer. `role` names it in errors.
std::int64_t bind_integer_constant(const syntax::Expression& expression, std::string_view role, Block& block);

}  // namespace reweave::engine::binder
