#include <algorithm>
#include <array>

#include "engine/plan/logical/tree.h"
#include "engine/planner/estimate/estimator.h"
#include "engine/planner/keys.h"
#include "engine/planner/rewrite/missing_groups.h"
#include "engine/planner/rewrite/rewrites.h"

namespace reweave::engine::logical {
namespace {

bool keeps_first_row(const Node& node) {
  const auto* limit = as<Limit>(node);
  return limit && limit->offset == 0 && limit->count != 0;
}

/// The rows that running `node` once reads from tables, at most.
double table_rows_below(const Node& node) {
  const auto* rows = as<TableRows>(node);
  double sum = rows ? rows->table->rows() : 1;
  for (const Node& input : node.inputs) sum += table_rows_below(input);
  return sum;
}

/// Takes the conjuncts that read a set of outer columns out of a subquery, so that its join can test them.
class CorrelationLifter {
 public:
  CorrelationLifter(Query& query, ColumnSet outer) : query_(query), outer_(std::move(outer)) {}

  bool is_correlated(const Node& node) const { return outer_columns_of(node).overlaps(outer_); }

  /// On failure `node` is left in pieces.
  bool lift(Node& node, std::vector<Expr>& lifted) {
    if (!is_correlated(node)) return true;
    if (auto* filter = as<Filter>(node)) {
      std::vector<Expr> conjuncts = split_conjuncts(filter->predicate);
      take_correlated(conjuncts, lifted);
      splice_out(node);
      if (!lift(node, lifted)) return false;
      put_filter_above(node, std::move(conjuncts));
      return true;
    }
    if (auto* join = as<Join>(node)) return lift_from_join(node, *join, lifted);
    if (const auto* aggregate = as<Aggregate>(node)) return !aggregate->keys.empty() && lift_by_grouping(node, lifted);
    return as<Project>(node) && !reads_outer(node) && lift(node.inputs[0], lifted);
  }

  /// Groups by the inner side of each lifted equality, so that one group stands for each run of the subquery.
  bool lift_by_grouping(Node& node, std::vector<Expr>& lifted) {
    Node& input = node.inputs[0];
    std::vector<Expr> conjuncts;
    if (as<Sort>(input) || !lift(input, conjuncts)) return false;
    const ColumnSet inner = outputs_of(input);
    std::vector<Definition> computed_keys;
    for (Expr& conjunct : conjuncts) {
      if (!inner.overlaps(ColumnSet(conjunct))) continue;
      const std::optional<Equality> equality = as_equality(conjunct, outer_, inner);
      if (!equality) return false;
      const Expr key = as_column(equality->right, computed_keys);
      add_key(*as<Aggregate>(node), {key.column_index(), equality->collation});
      conjunct = Expr::call(equality->nulls_match ? Function::is : Function::equal, {equality->left, key},
                            equality->collation);
    }
    put_project_above(input, std::move(computed_keys));
    lifted.append_range(conjuncts);
    return true;
  }

 private:
  bool lift_from_join(Node& node, Join& join, std::vector<Expr>& lifted) {
    if (join.kind != JoinKind::inner) {
      return join.kind != JoinKind::full && !reads_outer(node) && !is_correlated(node.inputs[1]) &&
             lift(node.inputs[0], lifted);
    }
    std::vector<Expr> conjuncts = conjuncts_of(join.condition);
    take_correlated(conjuncts, lifted);
    join.condition = condition_of(std::move(conjuncts));
    return lift(node.inputs[0], lifted) && lift(node.inputs[1], lifted);
  }

  bool reads_outer(const Node& node) const { return columns_read_by(node.operation).overlaps(outer_); }

  void take_correlated(std::vector<Expr>& conjuncts, std::vector<Expr>& lifted) const {
    lifted.append_range(
        extract_if(conjuncts, [&](const Expr& conjunct) { return outer_.overlaps(ColumnSet(conjunct)); }));
  }

  Expr as_column(const Expr& expr, std::vector<Definition>& definitions) {
    if (expr.is_column()) return expr;
    definitions.push_back({query_.add_column("key", expr.type()), expr});
    return Expr::column(definitions.back().id, expr.type());
  }

  static void add_key(Aggregate& aggregate, const Key& key) {
    if (!std::ranges::contains(aggregate.keys, key)) aggregate.keys.push_back(key);
  }

  Query& query_;
  ColumnSet outer_;
};

class Decorrelator {
 public:
  Decorrelator(Query& query, Chooser& chooser) : query_(query), chooser_(chooser) {}

  bool visit(Node& node) {
    bool found = false;
    for (Node& input : node.inputs) found |= visit(input);
    const auto* join = as<Join>(node);
    if (!join || !is_subquery_join(join->kind)) return found;
    if (join->kind == JoinKind::scalar) {
      visit_scalar(node);
    } else if (join->kind != JoinKind::in) {
      visit_existence_test(node);
    }
    return true;
  }

 private:
  void visit_existence_test(Node& node) {
    Join& join = *as<Join>(node);
    Node& right = node.inputs[1];
    while (!join.condition && (keeps_first_row(right) || as<Sort>(right))) splice_out(right);

    CorrelationLifter lifter(query_, outputs_of(node.inputs[0]));
    if (lifter.is_correlated(right)) {
      Node independent = right;
      std::vector<Expr> condition = conjuncts_of(join.condition);
      if (!lifter.lift(independent, condition) || !chooses_join(node)) return;
      right = std::move(independent);
      join.condition = condition_of(std::move(condition));
    } else if (!join.condition) {
      put_above(right, Limit{.count = 1});
    }
  }

  void visit_scalar(Node& node) {
    CorrelationLifter lifter(query_, outputs_of(node.inputs[0]));
    if (!lifter.is_correlated(node.inputs[1])) {
      as<Join>(node)->kind = JoinKind::left;
      return;
    }
    // An aggregate without keys has exactly one row, so what is computed from that row can wait until after the join.
    Node right = node.inputs[1];
    std::vector<Operation> projects;
    for (; as<Project>(right) || keeps_first_row(right); splice_out(right)) {
      if (as<Project>(right)) projects.push_back(std::move(right.operation));
    }
    auto* aggregate = as<Aggregate>(right);
    std::vector<Expr> condition;
    if (!aggregate || !aggregate->keys.empty() || !lifter.lift_by_grouping(right, condition) || !chooses_join(node)) {
      return;
    }
    std::vector<Definition> counts = fill_in_missing_groups(query_, *aggregate, MissingGroup::no_rows);
    node.operation = Join{JoinKind::left, condition_of(std::move(condition))};
    node.inputs[1] = std::move(right);
    put_project_above(node, std::move(counts));
    for (; !projects.empty(); projects.pop_back()) put_above(node, std::move(projects.back()));
  }

  bool chooses_join(const Node& node) {
    const double runs = Estimator(query_).estimate(node.inputs[0]).cautious_rows();
    const double one_run = table_rows_below(node.inputs[1]) + run_overhead;
    const std::array alternatives{Alternative{"join", runs + one_run, 3}, Alternative{"loop", runs * (one_run + 1), 1}};
    return chooser_.choose("correlated subquery", alternatives) == 0;
  }

  static constexpr double run_overhead = 100;

  Query& query_;
  Chooser& chooser_;
};

}  // namespace

bool decorrelate_subqueries(Query& query, Chooser& chooser) { return Decorrelator(query, chooser).visit(query.root); }

}  // namespace reweave::engine::logical
