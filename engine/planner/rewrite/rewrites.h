#pragma once

#include "engine/plan/logical/logical.h"
#include "engine/planner/chooser.h"

// Each of these turns a logical plan into another with the same answer. `rewrite` applies them in the order they need.

namespace reweave::engine::logical {

/// Brings the plan to the form that the other rewrites, and the search, rely on:
/// - there is no `right` join, and no definition that merely renames a column;
/// - a sort lies only at the root, or directly below a limit or an aggregate;
/// - the right side of a `scalar` join has at most one row;
/// - a key that cannot hold text has the binary collation, and no key is repeated.
void normalize(Query& query);

/// Moves each conjunct as far down as it can go, adding those that it implies. A conjunct that rejects NULLs turns an
/// outer join into an inner one, and one that tests a subquery's mark turns its join into a semi or anti join.
void push_down_predicates(Query& query);

/// Drops the columns, definitions and calls that nothing reads, and the joins that then add nothing.
void prune_columns(Query& query);

/// Turns subquery joins whose right side reads the left's columns into joins whose condition does, where that is
/// possible. Returns whether the plan has a subquery join to start with.
bool decorrelate_subqueries(Query& query, Chooser& chooser);

/// Orders each run of inner joins, together with the left and subquery joins among them.
void order_joins(Query& query, Chooser& chooser);

/// Moves grouping below a join that only looks up each group, and turns DISTINCT calls into a grouping of their own.
/// A key that the other keys fix is carried rather than grouped by.
void rewrite_aggregates(Query& query, Chooser& chooser);

void rewrite(Query& query, Chooser& chooser);

}  // namespace reweave::engine::logical
