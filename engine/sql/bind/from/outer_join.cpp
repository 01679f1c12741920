#include "engine/sql/bind/from/outer_join.h"

#include <algorithm>

namespace reweave::engine::binder {
namespace {

using logical::JoinKind;

/// For each subquery, whether it belongs with the left side. Nothing if one reads both sides.
std::optional<std::vector<bool>> sides_of_subqueries(PendingJoin& join, const Scope& scope) {
  std::vector<bool> on_left;
  std::map<ColumnId, std::size_t> source_of_added;
  for (Steps::Step& step : join.condition.subqueries.steps()) {
    bool reads_left = false;
    bool reads_right = false;
    for_each_expr(step.node, [&](const Expr& expr) {
      for (const ColumnId id : columns_read(expr)) {
        const auto source = source_of_added.contains(id) ? source_of_added[id] : scope.source_of(id);
        if (source) (*source == join.position ? reads_right : reads_left) = true;
      }
    });
    if (reads_left && reads_right) return std::nullopt;
    for (const ColumnId id : step.adds) source_of_added[id] = reads_left ? 0 : join.position;
    on_left.push_back(reads_left);
  }
  return on_left;
}

logical::Node join_above_subqueries(PendingJoin join, const std::vector<bool>& on_left) {
  Steps left;
  Steps right;
  for (std::size_t i = 0; i < on_left.size(); ++i) {
    (on_left[i] ? left : right).add(std::move(join.condition.subqueries.steps()[i]), join.offset);
  }
  left.apply_to(join.left);
  right.apply_to(join.right);
  return logical::make_node(logical::Join{join.kind, join.condition.predicate}, std::move(join.left),
                            std::move(join.right));
}

Expr add_row_number(logical::Node& node, logical::Window window, Context& context) {
  const ColumnId id = context.new_column(Type::integer);
  window.calls.push_back({id, Ranking::row_number});
  logical::put_above(node, std::move(window));
  return context.read(id);
}

Expr is_one(const Expr& value) { return Expr::call(Function::is, {value, Expr::integer(1)}); }
Expr is_present(const Expr& value) { return Expr::call(Function::is_not_null, {value}); }

/// The part of a condition that needs none of its subqueries.
Expr without_subqueries(JoinCondition& condition) {
  std::vector<ColumnId> added;
  for (const Steps::Step& step : condition.subqueries.steps()) added.append_range(step.adds);
  std::vector<Expr> conjuncts = split_conjuncts(condition.predicate);
  std::erase_if(conjuncts, [&](const Expr& conjunct) {
    const std::vector<ColumnId> reads = columns_read(conjunct);
    return std::find_first_of(reads.begin(), reads.end(), added.begin(), added.end()) != reads.end();
  });
  return join_conjuncts(std::move(conjuncts));
}

/// For a subquery that reads both sides. The sides are joined on the rest of the condition, and the subqueries then
/// judge each pair. A pair comes out whole if it matches. For a row with no match, one of its pairs comes out with the
/// other side blanked.
JoinedRows join_below_subqueries(PendingJoin join, const Scope& scope, Context& context) {
  const Expr left_row = add_row_number(join.left, {}, context);
  const Expr right_row = add_row_number(join.right, {}, context);
  JoinedRows joined{logical::make_node(logical::Join{join.kind, without_subqueries(join.condition)},
                                       std::move(join.left), std::move(join.right))};
  const ColumnId matches = join.condition.subqueries.define(
      is_one(join_conjuncts({is_present(left_row), is_present(right_row), join.condition.predicate})), context);
  join.condition.subqueries.apply_to(joined.node);

  // Each pair is offered once for each way in which it might come out.
  logical::Values ways{.columns = {context.new_column(Type::integer), context.new_column(Type::integer)}};
  const Expr shows_left = context.read(ways.columns[0]);
  const Expr shows_right = context.read(ways.columns[1]);
  ways.rows.push_back({Expr::integer(1), Expr::integer(1)});
  std::vector<Expr> reasons_to_keep{join_conjuncts({shows_left, shows_right, context.read(matches)})};
  const auto keep_unmatched = [&](const Expr& row, const Expr& shows_other, std::vector<Expr> way) {
    const Expr place = add_row_number(joined.node, {{{row.column_index()}}, {{matches, true}}}, context);
    ways.rows.push_back(std::move(way));
    reasons_to_keep.push_back(
        join_conjuncts({is_present(row), is_one(place), Expr::call(Function::logical_not, {shows_other}),
                        Expr::call(Function::logical_not, {context.read(matches)})}));
  };
  if (join.kind != JoinKind::right) keep_unmatched(left_row, shows_right, {Expr::integer(1), Expr::integer(0)});
  if (join.kind != JoinKind::left) keep_unmatched(right_row, shows_left, {Expr::integer(0), Expr::integer(1)});
  joined.node = logical::make_node(logical::Join{JoinKind::inner, Expr::call(Function::logical_or, reasons_to_keep)},
                                   std::move(joined.node), logical::Node{std::move(ways)});

  Steps blanking;
  for (const auto& [id, source] : scope.source_by_id()) {
    if (source > join.position) continue;
    const Expr shown =
        Expr::call(Function::case_when, {source == join.position ? shows_right : shows_left, context.read(id)});
    joined.renamed[id] = blanking.define(shown, context);
  }
  blanking.apply_to(joined.node);
  return joined;
}

}  // namespace

JoinedRows build_outer_join(PendingJoin join, const Scope& scope, Context& context) {
  if (const auto on_left = sides_of_subqueries(join, scope)) return {join_above_subqueries(std::move(join), *on_left)};
  return join_below_subqueries(std::move(join), scope, context);
}

}  // namespace reweave::engine::binder
