#include "engine/sql/bind/from/from.h"

#include <algorithm>
#include <map>

#include "engine/sql/bind/clauses/values.h"
#include "engine/sql/bind/scalar/expression.h"

namespace reweave::engine::binder {
namespace {

logical::JoinKind logical_kind(syntax::JoinType type) {
  switch (type) {
    case syntax::JoinType::left:
      return logical::JoinKind::left;
    case syntax::JoinType::right:
      return logical::JoinKind::right;
    case syntax::JoinType::full:
      return logical::JoinKind::full;
    default:
      return logical::JoinKind::inner;
  }
}

/// The columns that USING or NATURAL compares, when `right` joins the sources of `left`.
std::vector<std::string> shared_columns(const syntax::FromItem& item, const Source& right, const Scope& left) {
  const auto is_in_both = [&](std::string_view name) {
    return right.find(name) != nullptr && left.left_of_using(left.sources().size(), name);
  };
  std::vector<std::string> shared;
  for (const auto& [name, offset] : item.using_columns) {
    if (!is_in_both(name)) reject(offset, "cannot join using {}: it is not a column of both sides", name);
    shared.push_back(name);
  }
  if (!item.natural) return shared;
  for (const SourceColumn& column : right.columns) {
    if (!column.needs_table && is_in_both(column.name)) shared.push_back(column.name);
  }
  return shared;
}

/// A join's ON or USING clause.
struct JoinCondition {
  Expr predicate;
  Steps subqueries;
};

JoinCondition bind_join_condition(const syntax::FromItem& item, std::size_t position, Block& block) {
  JoinCondition condition;
  const InClause clause(block, {"ON", &condition.subqueries});
  std::vector<Expr> conjuncts;
  if (item.on) conjuncts.push_back(bind_condition(*item.on, block));
  const Source& right = block.scope.sources()[position];
  for (const std::string& name : right.shared) {
    conjuncts.push_back(
        compare(Function::equal, *block.scope.left_of_using(position, name), right.find(name)->operand));
  }
  condition.predicate = join_conjuncts(std::move(conjuncts));
  return condition;
}

bool reads_later_source(JoinCondition& condition, std::size_t position, const Scope& scope) {
  bool found = false;
  const ExprVisitor search = [&](const Expr& expr) {
    for (const ColumnId id : columns_read(expr)) found |= scope.source_of(id) > position;
  };
  search(condition.predicate);
  condition.subqueries.for_each_expr(search);
  return found;
}

/// An outer join's condition cannot be applied above it, so each of its subqueries joins the side that it reads.
void join_subqueries_to_sides(Steps subqueries, logical::Node& left, logical::Node& right, std::size_t position,
                              const Scope& scope, std::size_t offset) {
  Steps left_steps;
  Steps right_steps;
  std::map<ColumnId, std::size_t> source_of_added;
  for (Steps::Step& step : subqueries.steps()) {
    bool reads_left = false;
    bool reads_right = false;
    for_each_expr(step.node, [&](const Expr& expr) {
      for (const ColumnId id : columns_read(expr)) {
        const auto source = source_of_added.contains(id) ? source_of_added[id] : scope.source_of(id);
        if (source) (*source == position ? reads_right : reads_left) = true;
      }
    });
    if (reads_left && reads_right) refuse(offset, "a subquery that reads both sides of an outer join in its ON clause");
    for (const ColumnId id : step.adds) source_of_added[id] = reads_left ? 0 : position;
    (reads_left ? left_steps : right_steps).add(std::move(step), offset);
  }
  left_steps.apply_to(left);
  right_steps.apply_to(right);
}

/// Joins the source at `position` to `rows`. A condition that must wait for later sources goes to `postponed`.
void join_source(logical::Node& rows, logical::Node right, const syntax::FromItem& item, std::size_t position,
                 Block& block, Steps& postponed) {
  logical::Join join{logical_kind(item.join)};
  const bool is_inner = join.kind == logical::JoinKind::inner;
  Steps above;
  if (item.on || !block.scope.sources()[position].shared.empty()) {
    JoinCondition condition = bind_join_condition(item, position, block);
    const bool waits = reads_later_source(condition, position, block.scope);
    if (waits && (!is_inner || block.scope.has_right_join())) {
      reject(item.on->offset, "this ON clause reads a table to its right");
    }
    if (is_inner && (waits || condition.subqueries.size() > 0)) {
      condition.subqueries.add_filter(condition.predicate, item.offset);
      (waits ? postponed : above).append(std::move(condition.subqueries), item.offset);
    } else {
      join.condition = condition.predicate;
      join_subqueries_to_sides(std::move(condition.subqueries), rows, right, position, block.scope, item.offset);
    }
  }
  rows = logical::make_node(std::move(join), std::move(rows), std::move(right));
  above.apply_to(rows);
  check_height(rows, item.offset);
}

}  // namespace

logical::Node bind_from(std::span<const syntax::FromItem> items, ColumnsNeeded needed, Block& block) {
  if (items.empty()) return single_row();
  if (std::any_of(items.begin(), items.end(), [](const syntax::FromItem& item) { return item.natural; })) {
    needed = ColumnsNeeded::all;
  }
  // Any ON clause may name any source, so all of them enter the scope first.
  std::vector<logical::Node> inputs;
  for (const syntax::FromItem& item : items) {
    BoundSource bound = bind_source(item, needed, block.around);
    bound.source.join = item.join;
    bound.source.shared = shared_columns(item, bound.source, block.scope);
    block.scope.add(std::move(bound.source));
    inputs.push_back(std::move(bound.rows));
  }
  Steps postponed;
  for (std::size_t position = 1; position < items.size(); ++position) {
    join_source(inputs.front(), std::move(inputs[position]), items[position], position, block, postponed);
  }
  postponed.apply_to(inputs.front());
  return std::move(inputs.front());
}

}  // namespace reweave::engine::binder
