#include "engine/planner/estimate/estimator.h"

#include "engine/plan/overloaded.h"
#include "engine/planner/keys.h"

namespace reweave::engine::logical {
namespace {

/// Keeps products of many tables finite.
constexpr double most_rows = 1e30;

Estimate bounded(double rows, double unfiltered_rows) {
  return {std::clamp(rows, 1.0, most_rows), std::clamp(unfiltered_rows, 1.0, most_rows)};
}

/// How many of `distinct` equally common values turn up in a share of `rows` rows.
double values_in_share(double distinct, double rows, double share) {
  return std::max(1.0, distinct * (1 - std::pow(1 - share, std::max(1.0, rows / distinct))));
}

}  // namespace

void JoinSelectivity::add_equality(Side left, Side right) {
  const double distinct = std::max(left.distinct, right.distinct);
  const double source_rows = std::min(left.source_rows, right.source_rows);
  has_equality_ = true;
  combinations_ *= distinct;
  most_distinct_ = std::max(most_distinct_, distinct);
  most_key_rows_ = std::max(most_key_rows_, source_rows);
}

double JoinSelectivity::key_share() const {
  // The columns of a composite key are far from independent: a table has no more combinations than rows.
  return 1 / std::max(most_distinct_, std::min(combinations_, most_key_rows_));
}

Estimate JoinSelectivity::apply(JoinKind kind, const Estimate& left, const Estimate& right) const {
  const double matches_per_row = right.rows * share();
  const double pairs = left.rows * matches_per_row;
  const double unfiltered = std::max({left.unfiltered_rows, right.unfiltered_rows, pairs});
  const double matched_share = std::min(1.0, matches_per_row);
  constexpr double least_unmatched_share = 0.2;
  switch (kind) {
    case JoinKind::inner:
      return bounded(pairs, unfiltered);
    case JoinKind::left:
      return bounded(std::max(pairs, left.rows), unfiltered);
    case JoinKind::right:
    case JoinKind::full:
      return bounded(std::max({pairs, left.rows, right.rows}), unfiltered);
    case JoinKind::semi:
      return bounded(left.rows * matched_share, left.unfiltered_rows);
    case JoinKind::anti:
      return bounded(left.rows * std::max(least_unmatched_share, 1 - matched_share), left.unfiltered_rows);
    default:
      return left;
  }
}

Estimate Estimator::estimate(const Node& node) {
  std::vector<Estimate> inputs;
  inputs.reserve(node.inputs.size());
  for (const Node& input : node.inputs) inputs.push_back(estimate(input));
  return estimate(node, inputs);
}

Estimate Estimator::estimate(const Node& node, std::span<const Estimate> inputs) {
  const auto defining_columns = [&](const Estimate& result) {
    learn_computed(columns_defined_by(node.operation), result.rows);
    return result;
  };
  return match(
      node.operation, [&](const TableRows& rows) { return estimate_table(rows); },
      [&](const Values& values) {
        const auto rows = static_cast<double>(values.rows.size());
        return defining_columns(bounded(rows, rows));
      },
      [&](const Filter& filter) { return estimate_filter(filter, node.inputs[0], inputs[0]); },
      [&](const Project& project) {
        for (const Definition& each : project.definitions) {
          const double distinct = std::min(sampled_distinct_values(each.value), inputs[0].unfiltered_rows);
          learn(each.id, {distinct, distinct, inputs[0].unfiltered_rows});
        }
        return inputs[0];
      },
      [&](const Join&) { return estimate_join(node, inputs[0], inputs[1]); },
      [&](const Aggregate& aggregate) { return estimate_aggregate(aggregate, inputs[0]); },
      [&](const Limit& limit) {
        const double count = limit.count ? static_cast<double>(*limit.count) : most_rows;
        return bounded(std::min(inputs[0].rows, count), std::min(inputs[0].unfiltered_rows, count));
      },
      [&](const UnionAll& all) { return estimate_union(all, inputs); },
      [&](const auto&) { return defining_columns(inputs[0]); });
}

double Estimator::groups(std::span<const Key> keys, double rows) const {
  double combinations = 1;
  double most_of_one_key = 1;
  double largest_source = 1;
  for (const Key& key : keys) {
    const Facts& facts = facts_of(key.column);
    if (facts.surviving == 0) return rows;
    combinations = std::min(most_rows, combinations * facts.surviving);
    most_of_one_key = std::max(most_of_one_key, facts.surviving);
    largest_source = std::max(largest_source, facts.source_rows);
  }
  // Keys are seldom independent, so take the middle between that and one key fixing the rest.
  return std::min(rows, std::sqrt(most_of_one_key * std::min(combinations, largest_source)));
}

double Estimator::combinations(std::span<const SortKey> keys) const {
  double product = 1;
  for (const SortKey& key : keys) {
    const double distinct = facts_of(key.column).distinct;
    product = distinct > 0 ? std::min(most_rows, product * distinct) : most_rows;
  }
  return product;
}

JoinSelectivity::Side Estimator::side_of(const Expr& expr) const {
  double source_rows = 1;
  for (const ColumnId id : columns_read(expr)) source_rows = std::max(source_rows, facts_of(id).source_rows);
  return {distinct_values(expr), source_rows};
}

const Estimator::Facts& Estimator::facts_of(ColumnId id) const {
  static const Facts unknown;
  return id < facts_.size() ? facts_[id] : unknown;
}

void Estimator::learn(ColumnId id, const Facts& facts) {
  if (id >= facts_.size()) facts_.resize(id + 1);
  facts_[id] = facts;
}

void Estimator::learn_computed(const ColumnSet& columns, double rows) {
  for (const ColumnId id : columns.ids()) learn(id, {rows, rows, rows});
}

Estimate Estimator::estimate_table(const TableRows& rows) {
  const Estimate result = bounded(rows.table->rows(), rows.table->rows());
  for (const TableColumn& column : rows.columns) {
    const ColumnStatistics& statistics = rows.table->statistics(column.position);
    const double distinct = std::max(1.0, statistics.distinct);
    learn(column.id, {distinct, distinct, result.rows, &statistics, rows.table.get(), column.position});
  }
  return result;
}

Estimate Estimator::estimate_filter(const Filter& filter, const Node& input, const Estimate& estimate) {
  const std::vector<Expr> conjuncts = split_conjuncts(filter.predicate);
  const auto* rows = as<TableRows>(input);
  const double share = rows ? selectivity(*rows, conjuncts) : selectivity(conjuncts);
  if (rows) {
    const ColumnSet tested(filter.predicate);
    for (const TableColumn& column : rows->columns) {
      Facts& facts = facts_[column.id];
      facts.surviving = values_in_share(facts.distinct, estimate.rows, share);
      if (!tested.contains(column.id)) continue;
      std::vector<Expr> own = conjuncts;
      std::erase_if(own, [&](const Expr& each) { return columns_read(each) != std::vector{column.id}; });
      facts.distinct = std::max(1.0, facts.distinct * (own.size() == conjuncts.size() ? share : selectivity(own)));
      facts.surviving = std::min(facts.surviving, facts.distinct);
    }
  }
  return bounded(estimate.rows * share, estimate.unfiltered_rows);
}

JoinSelectivity Estimator::join_selectivity(const std::optional<Expr>& condition, const ColumnSet& left,
                                            const ColumnSet& right) const {
  JoinSelectivity combined;
  std::vector<Expr> others;
  for (const Expr& conjunct : conjuncts_of(condition)) {
    if (const auto equality = as_equality(conjunct, left, right)) {
      combined.add_equality(side_of(equality->left), side_of(equality->right));
    } else {
      others.push_back(conjunct);
    }
  }
  combined.add_other(selectivity(others));
  return combined;
}

Estimate Estimator::estimate_join(const Node& node, const Estimate& left, const Estimate& right) {
  const Join& join = *as<Join>(node);
  if (has_mark(join.kind)) learn(join.mark, {2, 2, left.rows});
  return join_selectivity(join.condition, outputs_of(node.inputs[0]), outputs_of(node.inputs[1]))
      .apply(join.kind, left, right);
}

Estimate Estimator::estimate_aggregate(const Aggregate& aggregate, const Estimate& input) {
  const Estimate result = bounded(groups(aggregate.keys, input.rows), groups(aggregate.keys, input.unfiltered_rows));
  for (const auto& [id, call] : aggregate.calls) {
    // Counts that all differ add up to at least half the square of their number.
    const bool is_count = call.function == AggregateFunction::count_rows || call.function == AggregateFunction::count;
    const double distinct = is_count ? std::min(result.rows, std::sqrt(2 * input.rows)) : result.rows;
    learn(id, {distinct, distinct, result.rows});
  }
  return result;
}

Estimate Estimator::estimate_union(const UnionAll& all, std::span<const Estimate> inputs) {
  Estimate sum{0, 0};
  for (const Estimate& input : inputs) sum = {sum.rows + input.rows, sum.unfiltered_rows + input.unfiltered_rows};
  for (std::size_t i = 0; i < all.columns.size(); ++i) {
    Facts facts{.source_rows = sum.unfiltered_rows, .statistics = facts_of(all.sources[0][i]).statistics};
    for (const std::vector<ColumnId>& source : all.sources) {
      facts.distinct += facts_of(source[i]).distinct;
      facts.surviving += facts_of(source[i]).surviving;
    }
    learn(all.columns[i], facts);
  }
  return bounded(sum.rows, sum.unfiltered_rows);
}

}  // namespace reweave::engine::logical
