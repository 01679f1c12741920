#pragma once

#include <cstddef>
#include <optional>

#include "engine/sql/bind/block.h"

namespace reweave::engine::binder {

/// Looks among the columns and then the aliases of each SELECT, from `block` outwards.
Operand bind_name(const syntax::ColumnName& name, std::size_t offset, Block& block);

/// The value of the word TRUE or FALSE, if that is what `expression` is and nothing in sight has that name.
std::optional<bool> truth_word(const syntax::Expression& expression, const Block& block);

}  // namespace reweave::engine::binder
