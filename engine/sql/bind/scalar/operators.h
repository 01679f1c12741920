#pragma once

#include "engine/sql/bind/block.h"

namespace reweave::engine::binder {

/// Each takes an expression of the form that it is named for.
Operand bind_operator(const syntax::Expression& expression, Block& block);
Operand bind_case(const syntax::Expression& expression, Block& block);

}  // namespace reweave::engine::binder
