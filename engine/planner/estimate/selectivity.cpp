#include "engine/expr/conversion.h"
#include "engine/planner/estimate/estimator.h"
#include "engine/planner/estimate/sampling.h"

namespace reweave::engine::logical {
namespace {

// Guesses, for when statistics cannot tell.
constexpr double unknown_distinct = 10;
constexpr double range_share = 1.0 / 3;
constexpr double pattern_share = 0.1;
constexpr double null_share = 0.1;
constexpr double unknown_share = 0.5;
/// Two bounds on one column tend to lie closer together than chance would put them.
constexpr double closed_range_share = 0.05;

/// With fewer, a better count of groups would change no plan.
constexpr double fewest_values_to_sample = 1'000;

bool bounds_from_below(const Expr& expr) {
  return expr.is_call(Function::greater) || expr.is_call(Function::greater_equal);
}

bool is_bound(const Expr& expr) {
  return bounds_from_below(expr) || expr.is_call(Function::less) || expr.is_call(Function::less_equal);
}

/// Whether the two bound one column from opposite sides.
bool enclose_a_range(const Expr& a, const Expr& b) {
  if (!is_bound(a) || !is_bound(b)) return false;
  for (std::size_t i = 0; i < 2; ++i) {
    for (std::size_t j = 0; j < 2; ++j) {
      if (a.arguments()[i].is_column() && a.arguments()[i] == b.arguments()[j]) {
        return (bounds_from_below(a) != bounds_from_below(b)) == (i == j);
      }
    }
  }
  return false;
}

bool is_numeric_range(const ColumnStatistics* statistics) {
  return statistics && statistics->min.datum().is_number() && statistics->max.datum().is_number() &&
         std::isfinite(to_real(statistics->max.datum()) - to_real(statistics->min.datum())) &&
         to_real(statistics->min.datum()) < to_real(statistics->max.datum());
}

}  // namespace

double Estimator::distinct_values(const Expr& expr) const {
  if (expr.is_column()) {
    const double distinct = facts_of(expr.column_index()).distinct;
    return distinct > 0 ? distinct : unknown_distinct;
  }
  if (expr.is_call() && expr.function() >= Function::equal && expr.function() <= Function::truth) return 2;
  if (expr.is_call(Function::remainder) && expr.arguments()[1].is_literal()) {
    return std::clamp(std::abs(to_real(expr.arguments()[1].value().datum())), 1.0,
                      distinct_values(expr.arguments()[0]));
  }
  double most = 1;
  for (const Expr& argument : expr.arguments()) most = std::max(most, distinct_values(argument));
  return most;
}

double Estimator::sampled_distinct_values(const Expr& expr) const {
  const double guess = distinct_values(expr);
  if (guess < fewest_values_to_sample || expr.may_fail()) return guess;
  const std::vector<ColumnId> read = columns_read(expr);
  const Table* table = facts_of(read[0]).table;
  if (!table || !std::ranges::all_of(read, [&](ColumnId id) { return facts_of(id).table == table; })) return guess;
  return std::min(guess,
                  TableSample(*table, expr, [&](ColumnId id) { return facts_of(id).position; }).estimate_distinct());
}

double Estimator::selectivity(std::span<const Expr> conjuncts) const {
  double share = 1;
  for (std::size_t i = 0; i < conjuncts.size(); ++i) {
    const double own = selectivity(conjuncts[i]);
    if (i + 1 == conjuncts.size() || !enclose_a_range(conjuncts[i], conjuncts[i + 1])) {
      share *= own;
      continue;
    }
    const double overlap = own + selectivity(conjuncts[++i]) - 1;
    share *= overlap > 0 ? overlap : closed_range_share;
  }
  return share;
}

double Estimator::selectivity(const TableRows& rows, std::span<const Expr> conjuncts) const {
  const ColumnSet own = columns_defined_by(rows);
  std::vector<Expr> guessed(std::from_range, conjuncts);
  const std::vector<Expr> sampled = extract_if(guessed, [&](const Expr& conjunct) {
    return conjunct.reads_columns() && !conjunct.may_fail() && own.covers(ColumnSet(conjunct));
  });
  if (sampled.empty() || rows.table->rows() == 0) return selectivity(guessed);

  const TableSample sample(*rows.table, join_conjuncts(sampled), [&](ColumnId id) {
    return std::ranges::find(rows.columns, id, &TableColumn::id)->position;
  });
  const double passed = sample.passing_rows();
  const double tried = sample.rows();
  // A row or two says only that few pass.
  const bool is_telling = passed > 2 || tried == rows.table->rows();
  return selectivity(guessed) * (is_telling ? passed / tried : std::min(selectivity(sampled), (passed + 1) / tried));
}

double Estimator::selectivity(const Expr& conjunct) const {
  if (conjunct.is_literal()) return is_true(conjunct.value().datum()) ? 1 : 0;
  if (!conjunct.is_call()) return unknown_share;
  if (is_comparison(conjunct.function())) return comparison_selectivity(conjunct);
  const std::span<const Expr> arguments = conjunct.arguments();
  switch (conjunct.function()) {
    case Function::logical_and:
      return selectivity(arguments);
    case Function::logical_or: {
      double missed = 1;
      for (const Expr& branch : arguments) missed *= 1 - selectivity(branch);
      return 1 - missed;
    }
    case Function::logical_not:
      return 1 - selectivity(arguments[0]);
    case Function::in_list:
      return std::min(1.0, static_cast<double>(arguments.size() - 1) / distinct_values(arguments[0]));
    case Function::is_null:
      return null_share;
    case Function::is_not_null:
      return 1 - null_share;
    case Function::like:
    case Function::glob:
      return pattern_share;
    default:
      return unknown_share;
  }
}

double Estimator::comparison_selectivity(const Expr& comparison) const {
  const Expr& left = comparison.arguments()[0];
  const Expr& right = comparison.arguments()[1];
  if (!is_bound(comparison)) {
    const double equal_share = 1 / std::max(distinct_values(left), distinct_values(right));
    const bool is_equality = comparison.is_call(Function::equal) || comparison.is_call(Function::is);
    return is_equality ? equal_share : std::max(unknown_share, 1 - equal_share);
  }
  const ColumnStatistics* statistics = left.is_column() ? facts_of(left.column_index()).statistics : nullptr;
  if (!is_numeric_range(statistics) || !right.is_literal() || !right.value().datum().is_number()) return range_share;
  const double min = to_real(statistics->min.datum());
  const double max = to_real(statistics->max.datum());
  const double below = std::clamp((to_real(right.value().datum()) - min) / (max - min), 0.0, 1.0);
  return bounds_from_below(comparison) ? 1 - below : below;
}

const Partitioning* Estimator::partitioning_by(ColumnId column) const {
  const Facts& facts = facts_of(column);
  const bool is_its_key =
      facts.table && facts.table->partitioning() && facts.table->partitioning()->column == facts.position;
  return is_its_key ? &*facts.table->partitioning() : nullptr;
}

std::vector<Value> Estimator::boundaries(ColumnId column, Collation collation) const {
  const ColumnStatistics* statistics = facts_of(column).statistics;
  if (!statistics || statistics->max.is_null()) return {};
  std::vector<Value> values{statistics->min, statistics->max};
  if (const Partitioning* partitioning = partitioning_by(column)) {
    values = partitioning->boundaries;
  } else if (is_numeric_range(statistics)) {
    constexpr int parts = 8;
    const double min = to_real(statistics->min.datum());
    const double width = (to_real(statistics->max.datum()) - min) / parts;
    values.clear();
    for (int part = 1; part < parts; ++part) values.push_back(Value::of_real(std::ceil(min + width * part)));
  }
  const auto order = [collation](const Value& a, const Value& b) { return compare(a.datum(), b.datum(), collation); };
  std::ranges::sort(values, [&](const Value& a, const Value& b) { return order(a, b) < 0; });
  const auto repeats = std::ranges::unique(values, [&](const Value& a, const Value& b) { return order(a, b) == 0; });
  values.erase(repeats.begin(), repeats.end());
  return values;
}

}  // namespace reweave::engine::logical
