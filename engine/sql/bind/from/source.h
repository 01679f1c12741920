#pragma once

#include "engine/sql/bind/block.h"

namespace reweave::engine::binder {

/// Which columns of a table to load: all of them, or those that the statement names somewhere.
enum class ColumnsNeeded { all, named };

struct BoundSource {
  logical::Node rows;
  Source source;
};

/// The rows and columns of one item of a FROM clause, without its join.
BoundSource bind_source(const syntax::FromItem& item, ColumnsNeeded needed, const Surroundings& around);

}  // namespace reweave::engine::binder
