#pragma once

#include "engine/sql/bind/block.h"
#include "engine/sql/bind/build/relation.h"

namespace reweave::engine::binder {

/// Under EXISTS, `*` need not load a table's columns.
enum class Wanted { columns, existence };

/// A whole SELECT: its WITH clause, arms, ORDER BY and LIMIT.
Relation bind_select(const syntax::Select& select, Surroundings around, Wanted wanted = Wanted::columns);

}  // namespace reweave::engine::binder
