#include "engine/sql/bind/from/from.h"

#include <algorithm>

#include "engine/sql/bind/clauses/values.h"
#include "engine/sql/bind/from/outer_join.h"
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

JoinCondition bind_join_condition(const syntax::FromItem& item, std::size_t position, Block& block) {
  JoinCondition condition;
  const InClause clause(block, {"ON", &condition.subqueries});
  std::vector<Expr> conjuncts;
  if (item.on) conjuncts.push_back(bind_condition(*item.on, block));
  const Source& right = block.scope.sources()[position];
  for (const std::string& name : right.shared) {
    conjuncts.push_back(compare(Function::equal, *block.scope.left_of_using(position, name), right.find(name)->operand,
                                block.context().encoding()));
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

/// Joins the source at `position` to `rows`. A condition that must wait for later sources goes to `postponed`.
void join_source(logical::Node& rows, logical::Node right, const syntax::FromItem& item, std::size_t position,
                 Block& block, Steps& postponed) {
  const logical::JoinKind kind = logical_kind(item.join);
  JoinCondition condition = bind_join_condition(item, position, block);
  const bool waits = reads_later_source(condition, position, block.scope);
  if (waits && (kind != logical::JoinKind::inner || block.scope.has_right_join())) {
    reject(item.on->offset, "this ON clause reads a table to its right");
  }
  if (kind != logical::JoinKind::inner) {
    JoinedRows joined =
        build_outer_join({kind, std::move(rows), std::move(right), std::move(condition), position, item.offset},
                         block.scope, block.context());
    rows = std::move(joined.node);
    if (joined.renamed.empty()) return;
    const ExprVisitor rename = [&](Expr& expr) {
      expr = remap_columns(expr, [&](ColumnId id) { return joined.renamed.contains(id) ? joined.renamed[id] : id; });
    };
    block.scope.rewrite_columns(rename);
    postponed.for_each_expr(rename);
  } else if (waits || condition.subqueries.size() > 0) {
    rows = logical::make_node(logical::Join{}, std::move(rows), std::move(right));
    condition.subqueries.add_filter(condition.predicate, item.offset);
    if (waits) {
      postponed.append(std::move(condition.subqueries), item.offset);
    } else {
      condition.subqueries.apply_to(rows);
    }
  } else {
    rows = logical::make_node(logical::Join{kind, condition.predicate}, std::move(rows), std::move(right));
  }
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
    check_height(inputs.front(), items[position].offset);
  }
  postponed.apply_to(inputs.front());
  return std::move(inputs.front());
}

}  // namespace reweave::engine::binder
