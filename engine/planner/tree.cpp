#include "engine/planner/tree.h"

#include <algorithm>

#include "engine/plan/overloaded.h"

namespace reweave::engine::logical {
namespace {

// Each visitor below serves both constant and mutable operations.

template <typename Call, typename VisitColumn>
void visit_aggregate_call(Call& call, VisitColumn& column) {
  for (auto& argument : call.arguments) column(argument);
  if (call.filter) column(*call.filter);
}

template <typename AnyWindow, typename VisitColumn>
void visit_window(AnyWindow& window, VisitColumn& column) {
  for (auto& key : window.partition) column(key.column);
  for (auto& key : window.order) column(key.column);
  for (auto& each : window.calls) {
    if (auto* framed = std::get_if<FramedAggregate>(&each.call)) {
      visit_aggregate_call(framed->call, column);
    } else if (auto* shift = std::get_if<Shift>(&each.call)) {
      column(shift->value);
      if (shift->fallback) column(*shift->fallback);
    }
  }
}

template <typename AnyOperation, typename VisitExpr, typename VisitColumn>
void visit_reads(AnyOperation& operation, VisitExpr& expr, VisitColumn& column) {
  if (auto* values = std::get_if<Values>(&operation)) {
    for (auto& row : values->rows) std::ranges::for_each(row, expr);
  } else if (auto* filter = std::get_if<Filter>(&operation)) {
    expr(filter->predicate);
  } else if (auto* project = std::get_if<Project>(&operation)) {
    for (auto& definition : project->definitions) expr(definition.value);
  } else if (auto* join = std::get_if<Join>(&operation)) {
    if (join->condition) expr(*join->condition);
  } else if (auto* aggregate = std::get_if<Aggregate>(&operation)) {
    for (auto& key : aggregate->keys) column(key.column);
    for (auto& each : aggregate->calls) visit_aggregate_call(each.call, column);
  } else if (auto* window = std::get_if<Window>(&operation)) {
    visit_window(*window, column);
  } else if (auto* sort = std::get_if<Sort>(&operation)) {
    for (auto& key : sort->keys) column(key.column);
  } else if (auto* all = std::get_if<UnionAll>(&operation)) {
    for (auto& source : all->sources) std::ranges::for_each(source, column);
  }
}

void collect_reads_and_definitions(const Node& node, ColumnSet& read, ColumnSet& defined) {
  read.add(columns_read_by(node.operation));
  defined.add(columns_defined_by(node.operation));
  for (const Node& input : node.inputs) collect_reads_and_definitions(input, read, defined);
}

bool is_table_unique_on(const TableRows& rows, const ColumnSet& columns) {
  const TableSchema& schema = rows.table->schema();
  const auto is_given = [&](const SortKey& key) {
    return std::ranges::any_of(rows.columns, [&](const TableColumn& each) {
      return each.position == key.column && columns.contains(each.id);
    });
  };
  const auto is_given_and_never_null = [&](const SortKey& key) {
    return is_given(key) && schema.columns[key.column].not_null;
  };
  if (!schema.storage_order.empty() && std::ranges::all_of(schema.storage_order, is_given)) return true;
  return std::ranges::any_of(schema.indexes, [&](const IndexSchema& index) {
    return index.unique && std::ranges::all_of(index.keys, is_given_and_never_null);
  });
}

/// Whether `kept` is unique on `columns`, and each of its rows meets at most one of `other`.
bool stays_unique(const Join& join, const Node& kept, const Node& other, const ColumnSet& columns) {
  if (!is_unique_on(kept, columns)) return false;
  const ColumnSet kept_columns = outputs_of(kept);
  const ColumnSet other_columns = outputs_of(other);
  ColumnSet fixed;
  for (const Expr& conjunct : conjuncts_of(join.condition)) {
    const auto equality = as_equality(conjunct, kept_columns, other_columns);
    if (equality && equality->equates_columns()) fixed.add(equality->right);
  }
  return is_unique_on(other, fixed);
}

bool is_join_unique_on(const Join& join, const Node& left, const Node& right, const ColumnSet& columns) {
  if (is_subquery_join(join.kind)) return is_unique_on(left, columns);
  if (join.kind == JoinKind::left) return stays_unique(join, left, right, columns);
  return join.kind == JoinKind::inner &&
         (stays_unique(join, left, right, columns) || stays_unique(join, right, left, columns));
}

/// One pass towards `columns_fixed_by`.
void add_fixed_columns(const Node& node, ColumnSet& fixed) {
  if (const auto* rows = as<TableRows>(node); rows && is_table_unique_on(*rows, fixed)) fixed.add(outputs_of(node));
  const auto* join = as<Join>(node);
  if (join ? join->kind == JoinKind::full : !as<Filter>(node) && !as<Project>(node)) return;
  if (join && join->kind == JoinKind::inner) {
    for (const Expr& conjunct : conjuncts_of(join->condition)) {
      if (as_column_equality(conjunct) && fixed.overlaps(ColumnSet(conjunct))) fixed.add(conjunct);
    }
    add_fixed_columns(node.inputs[1], fixed);
  }
  add_fixed_columns(node.inputs[0], fixed);
}

std::optional<Equality> as_any_equality(const Expr& conjunct) {
  if (!conjunct.is_call(Function::equal) && !conjunct.is_call(Function::is)) return std::nullopt;
  Equality equality{conjunct.arguments()[0], conjunct.arguments()[1], conjunct.collation(),
                    conjunct.is_call(Function::is)};
  const auto is_number = [](const Expr& side) { return side.type() == Type::integer || side.type() == Type::real; };
  if (is_number(equality.left) || is_number(equality.right)) equality.collation = Collation::binary;
  return equality;
}

}  // namespace

void for_each_read(Operation& operation, const std::function<void(Expr&)>& visit_expr,
                   const std::function<void(ColumnId&)>& visit_column) {
  visit_reads(operation, visit_expr, visit_column);
}

ColumnSet columns_read_by(const Operation& operation) {
  ColumnSet read;
  const auto add = [&read](const auto& expr_or_column) { read.add(expr_or_column); };
  visit_reads(operation, add, add);
  return read;
}

ColumnSet columns_defined_by(const Operation& operation) {
  ColumnSet defined;
  const auto add_each = [&defined](const auto& items) {
    for (const auto& item : items) defined.add(item.id);
  };
  const auto add_ids = [&defined](const std::vector<ColumnId>& ids) {
    for (const ColumnId id : ids) defined.add(id);
  };
  match(
      operation, [&](const TableRows& rows) { add_each(rows.columns); },
      [&](const Values& values) { add_ids(values.columns); },
      [&](const Project& project) { add_each(project.definitions); },
      [&](const Join& join) {
        if (has_mark(join.kind)) defined.add(join.mark);
      },
      [&](const Aggregate& aggregate) { add_each(aggregate.calls); },
      [&](const Window& window) { add_each(window.calls); }, [&](const UnionAll& all) { add_ids(all.columns); },
      [](const auto&) {});
  return defined;
}

ColumnSet outputs_of(const Node& node) {
  ColumnSet outputs = columns_defined_by(node.operation);
  if (const auto* aggregate = as<Aggregate>(node)) {
    for (const Key& key : aggregate->keys) outputs.add(key.column);
  } else if (!node.inputs.empty() && !as<UnionAll>(node)) {
    outputs.add(outputs_of(node.inputs[0]));
    const auto* join = as<Join>(node);
    if (join && outputs_right(join->kind)) outputs.add(outputs_of(node.inputs[1]));
  }
  return outputs;
}

ColumnSet outer_columns_of(const Node& node) {
  ColumnSet read;
  ColumnSet defined;
  collect_reads_and_definitions(node, read, defined);
  read.remove(defined);
  return read;
}

bool is_unique_on(const Node& node, const ColumnSet& columns) {
  return match(
      node.operation, [&](const TableRows& rows) { return is_table_unique_on(rows, columns); },
      [](const Values& values) { return values.rows.size() <= 1; },
      [&](const Join& join) { return is_join_unique_on(join, node.inputs[0], node.inputs[1], columns); },
      [&](const Aggregate& aggregate) {
        return std::ranges::all_of(aggregate.keys, [&](const Key& key) { return columns.contains(key.column); });
      },
      [&](const Limit& limit) { return (limit.count && *limit.count <= 1) || is_unique_on(node.inputs[0], columns); },
      [](const UnionAll&) { return false; }, [&](const auto&) { return is_unique_on(node.inputs[0], columns); });
}

ColumnSet columns_fixed_by(const Node& node, ColumnSet columns) {
  for (ColumnSet before; !before.covers(columns);) {
    before = columns;
    add_fixed_columns(node, columns);
  }
  return columns;
}

bool Equality::equates_columns() const {
  return left.is_column() && right.is_column() && left.type() == right.type() && collation == Collation::binary &&
         !nulls_match;
}

std::optional<Equality> as_equality(const Expr& conjunct, const ColumnSet& left_columns,
                                    const ColumnSet& right_columns) {
  std::optional<Equality> equality = as_any_equality(conjunct);
  if (!equality) return std::nullopt;
  ColumnSet first(equality->left);
  ColumnSet second(equality->right);
  if (first.overlaps(right_columns)) {
    std::swap(equality->left, equality->right);
    std::swap(first, second);
  }
  if (first.overlaps(right_columns) || !second.overlaps(right_columns) || second.overlaps(left_columns)) {
    return std::nullopt;
  }
  return equality;
}

std::optional<Equality> as_column_equality(const Expr& conjunct) {
  std::optional<Equality> equality = as_any_equality(conjunct);
  if (!equality || !equality->equates_columns() || equality->left == equality->right) return std::nullopt;
  return equality;
}

std::vector<Expr> conjuncts_of(const std::optional<Expr>& condition) {
  return condition ? split_conjuncts(*condition) : std::vector<Expr>{};
}

std::optional<Expr> condition_of(std::vector<Expr> conjuncts) {
  if (conjuncts.empty()) return std::nullopt;
  return join_conjuncts(std::move(conjuncts));
}

void put_above(Node& node, Operation operation) { node = make_node(std::move(operation), std::move(node)); }

void put_filter_above(Node& node, std::vector<Expr> conjuncts) {
  if (!conjuncts.empty()) put_above(node, Filter{join_conjuncts(std::move(conjuncts))});
}

void put_project_above(Node& node, std::vector<Definition> definitions) {
  if (!definitions.empty()) put_above(node, Project{std::move(definitions)});
}

void splice_out(Node& node) {
  Node input = std::move(node.inputs[0]);
  node = std::move(input);
}

}  // namespace reweave::engine::logical
