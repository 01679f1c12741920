#pragma once

#include <cstddef>

#include "engine/sql/bind/clauses/select.h"

namespace reweave::engine::binder {

Relation bind_values(const syntax::Values& values, const Surroundings& around, std::size_t offset);

/// One row of no columns: the input of a SELECT without FROM.
logical::Node single_row();

}  // namespace reweave::engine::binder
