#include "engine/sql/bind/clauses/simple_select.h"

#include <algorithm>
#include <ranges>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/sql/bind/clauses/ordering.h"
#include "engine/sql/bind/from/from.h"
#include "engine/sql/bind/scalar/expression.h"
#include "engine/sql/bind/scalar/literal.h"

namespace reweave::engine::binder {
namespace {

bool has_star(const syntax::SimpleSelect& select) {
  return std::any_of(select.columns.begin(), select.columns.end(),
                     [](const syntax::ResultColumn& column) { return std::holds_alternative<syntax::Star>(column); });
}

bool calls_window(const syntax::Expression& expression) {
  const auto* call = expression.as<syntax::Call>();
  return (call != nullptr && call->over) || std::ranges::any_of(expression.operands, calls_window);
}

bool is_window_result(const syntax::ResultColumn& column) {
  const auto* written = std::get_if<syntax::ResultExpression>(&column);
  return written != nullptr && calls_window(written->expression);
}

}  // namespace

SimpleSelectBinder::SimpleSelectBinder(const syntax::SimpleSelect& select, const Surroundings& around, Wanted wanted)
    : select_(select), wanted_(wanted), block_(around) {
  block_.results = select.columns;
  block_.windows = select.windows;
}

Relation SimpleSelectBinder::bind(std::span<const syntax::OrderTerm> order_by, std::size_t offset) {
  Context& context = block_.context();
  context.count_source(offset);
  block_.calls_window = std::ranges::any_of(select_.columns, is_window_result) ||
                        std::ranges::any_of(order_by, calls_window, &syntax::OrderTerm::expression);
  const bool needs_all = wanted_ == Wanted::columns && has_star(select_);
  Relation relation{bind_from(select_.from, needs_all ? ColumnsNeeded::all : ColumnsNeeded::named, block_)};
  bind_results();
  bind_where(relation.node);
  bind_group_by();
  std::vector<Operand> sort_keys = bind_order_by(order_by);
  bind_having();

  for (const Result& result : results_) relation.columns.push_back(result.output);
  std::vector<Expr> sort_values = values_of(sort_keys);
  if (block_.grouping.is_needed()) aggregate(relation, sort_values);
  block_.windowing.apply_to(relation.node);
  output_steps_.apply_to(relation.node);
  check_height(relation.node, offset);
  if (select_.distinct) {
    std::vector<Collation> collations;
    for (const Output& column : relation.columns) collations.push_back(column.operand.traits.collation_or_binary());
    remove_duplicates(relation, collations, sort_values, context);
  }
  for (auto [key, value] : std::views::zip(sort_keys, sort_values)) key.value = value;
  sort_by(relation, order_by, sort_keys, context);
  return relation;
}

void SimpleSelectBinder::bind_results() {
  const InClause clause(block_, {"the result", &output_steps_, true, true, false});
  for (const syntax::ResultColumn& column : select_.columns) {
    std::size_t offset = 0;
    if (const auto* written = std::get_if<syntax::ResultExpression>(&column)) {
      offset = written->expression.offset;
      results_.push_back({bind_result(*written), written});
    } else {
      const auto& star = std::get<syntax::Star>(column);
      offset = star.offset;
      const std::vector<SourceColumn> expanded = block_.scope.expand(star);
      block_.context().count_terms(expanded.size(), offset);
      for (const SourceColumn& each : expanded) {
        results_.push_back({{each.name, each.name, each.operand, each.operand.traits}});
      }
    }
    if (results_.size() > max_result_columns) refuse_size(offset, max_result_columns, "result columns");
  }
}

Output SimpleSelectBinder::bind_result(const syntax::ResultExpression& written) {
  const Operand operand = bind_scalar(written.expression, block_);
  Output output{written.text, written.text, operand, operand.traits};
  if (written.alias) {
    output.name = output.heading = written.alias->text;
  } else if (const auto* name = without_collate(written.expression).as<syntax::ColumnName>()) {
    // A derived table keeps the query's spelling of a column, and the result shows the schema's.
    output.name = name->column;
    const std::optional<SourceColumn> column = block_.scope.find(*name, written.expression.offset);
    if (column && written.expression.operands.empty()) output.heading = column->name;
  }
  return output;
}

void SimpleSelectBinder::bind_where(logical::Node& rows) {
  if (!select_.where) return;
  Steps steps;
  const InClause clause(block_, {"WHERE", &steps});
  steps.add_filter(bind_condition(*select_.where, block_), select_.where->offset);
  steps.apply_to(rows);
}

void SimpleSelectBinder::bind_group_by() {
  if (select_.group_by.size() > max_result_columns) {
    refuse_size(select_.group_by.back().offset, max_result_columns, "group keys");
  }
  for (const syntax::Expression& term : select_.group_by) block_.grouping.add_key(bind_group_term(term), block_.scope);
}

Operand SimpleSelectBinder::bind_group_term(const syntax::Expression& term) {
  const std::optional<std::size_t> position = find_position(term, results_.size());
  const InClause clause(block_, {.name = "GROUP BY", .steps = &block_.grouping.inputs(), .sees_aliases = !position});
  if (!position) return bind_scalar(term, block_);
  const auto& [output, written] = results_[*position];
  const Operand key = written != nullptr ? bind_scalar(written->expression, block_) : output.operand;
  return {key.value, with_collation_of(term, key.traits)};
}

std::vector<Operand> SimpleSelectBinder::bind_order_by(std::span<const syntax::OrderTerm> order_by) {
  const InClause clause(
      block_, {"the ORDER BY of a query that does not aggregate", &output_steps_, block_.grouping.is_needed(), true});
  std::vector<Operand> keys;
  for (const syntax::OrderTerm& term : order_by) {
    std::optional<std::size_t> position = find_named(term.expression);
    if (!position) position = find_position(term.expression, results_.size());
    if (position) {
      const Operand& result = results_[*position].output.operand;
      keys.push_back({result.value, with_collation_of(term.expression, result.traits)});
    } else {
      keys.push_back(bind_scalar(term.expression, block_));
    }
  }
  return keys;
}

void SimpleSelectBinder::bind_having() {
  if (!select_.having) return;
  if (!block_.grouping.is_needed()) reject(select_.having->offset, "HAVING needs GROUP BY or an aggregate result");
  const InClause clause(block_, {"HAVING", &having_steps_, true});
  having_steps_.add_filter(bind_condition(*select_.having, block_), select_.having->offset);
}

void SimpleSelectBinder::aggregate(Relation& relation, std::span<Expr> sort_values) {
  const ExprVisitor lift = [this](Expr& expr) { expr = block_.grouping.lift(expr, block_.scope); };
  for (Output& column : relation.columns) lift(column.operand.value);
  for (Expr& value : sort_values) lift(value);
  for (Steps* steps : {&having_steps_, &block_.windowing.inputs(), &output_steps_}) steps->for_each_expr(lift);
  block_.grouping.apply_to(relation.node);
  having_steps_.apply_to(relation.node);
}

/// By an alias, or by the name of a column of `*`.
std::optional<std::size_t> SimpleSelectBinder::find_named(const syntax::Expression& term) const {
  const auto* name = without_collate(term).as<syntax::ColumnName>();
  if (name == nullptr || name->table) return std::nullopt;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    const auto& [output, written] = results_[i];
    if ((written == nullptr || written->alias) && same_name(output.name, name->column)) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> SimpleSelectBinder::find_result(const syntax::Expression& term) {
  if (const std::optional<std::size_t> named = find_named(term)) return named;
  Steps unused;
  const InClause clause(block_, {"ORDER BY", &unused, true});
  block_.around.outer = nullptr;
  try {
    const Expr value = bind_scalar(without_collate(term), block_).value;
    for (std::size_t i = 0; i < results_.size(); ++i) {
      if (results_[i].output.operand.value == value) return i;
    }
  } catch (const Error& error) {
    // The term may still make sense in another arm.
    if (error.kind() != ErrorKind::bad_sql) throw;
  }
  return std::nullopt;
}

}  // namespace reweave::engine::binder
