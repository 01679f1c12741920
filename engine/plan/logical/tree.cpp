#include "engine/plan/logical/tree.h"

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
