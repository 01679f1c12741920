#pragma once

#include <cstddef>
#include <map>

#include "engine/sql/bind/build/steps.h"
#include "engine/sql/bind/scope.h"

namespace reweave::engine::binder {

/// A join's ON or USING clause.
struct JoinCondition {
  Expr predicate;
  Steps subqueries;
};

/// The join of the sources before `position` with the source at it.
struct PendingJoin {
  logical::JoinKind kind = logical::JoinKind::inner;
  logical::Node left;
  logical::Node right;
  JoinCondition condition;
  std::size_t position = 0;
  std::size_t offset = 0;
};

struct JoinedRows {
  logical::Node node;
  /// Columns of the sources that come out of `node` under new ids.
  std::map<ColumnId, ColumnId> renamed;
};

/// An outer join, whose condition cannot be applied above it and so needs its subqueries answered first.
JoinedRows build_outer_join(PendingJoin join, const Scope& scope, Context& context);

}  // namespace reweave::engine::binder
