#pragma once

#include "engine/sql/bind/clauses/select.h"

namespace reweave::engine::binder {

/// The arms and the ORDER BY of a compound, or a lone VALUES.
Relation bind_compound(const syntax::Select& select, const Surroundings& around);

}  // namespace reweave::engine::binder
