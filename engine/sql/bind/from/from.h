#pragma once

#include <span>

#include "engine/sql/bind/from/source.h"

namespace reweave::engine::binder {

/// The joined rows of a FROM clause, which may be empty. Its sources enter the block's scope.
logical::Node bind_from(std::span<const syntax::FromItem> items, ColumnsNeeded needed, Block& block);

}  // namespace reweave::engine::binder
