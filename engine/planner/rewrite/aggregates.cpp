#include <algorithm>
#include <array>

#include "engine/plan/logical/tree.h"
#include "engine/plan/properties.h"
#include "engine/planner/estimate/estimator.h"
#include "engine/planner/keys.h"
#include "engine/planner/rewrite/missing_groups.h"
#include "engine/planner/rewrite/rewrites.h"

namespace reweave::engine::logical {
namespace {

/// The function that combines results of `function` over parts of a group, if there is one.
std::optional<AggregateFunction> combiner_of(AggregateFunction function) {
  switch (function) {
    case AggregateFunction::count_rows:
    case AggregateFunction::count:
      return AggregateFunction::sum;
    case AggregateFunction::sum:
    case AggregateFunction::total:
    case AggregateFunction::min:
    case AggregateFunction::max:
      return function;
    default:
      return std::nullopt;
  }
}

bool groups_by(const std::vector<Key>& keys, const Expr& column) {
  return std::ranges::contains(keys, Key{column.column_index()});
}

class AggregateRewriter {
 public:
  AggregateRewriter(Query& query, Chooser& chooser) : query_(query), chooser_(chooser) {}

  void visit(Node& node) {
    if (as<Aggregate>(node) && !as<Sort>(node.inputs[0]) && !group_below_join(node) &&
        !group_by_distinct_argument(node)) {
      carry_dependent_keys(*as<Aggregate>(node), node.inputs[0]);
    }
    for (Node& input : node.inputs) visit(input);
  }

 private:
  bool group_below_join(Node& node) {
    if (query_.hints.force_order || as<Aggregate>(node)->keys.empty()) return false;
    Node& input = node.inputs[0];
    const auto* project = as<Project>(input);
    Node& joined = project ? input.inputs[0] : input;
    const auto* join = as<Join>(joined);
    if (!join) return false;
    if (join->kind == JoinKind::left) return !project && group_one_side(node, joined, 1);
    return join->kind == JoinKind::inner && (group_one_side(node, joined, 1) || group_one_side(node, joined, 0));
  }

  /// The keys by which to group one side of `joined`, such that each group meets at most one row of the other side and
  /// makes one group of `aggregate`.
  static std::optional<std::vector<Key>> keys_below(const Aggregate& aggregate, const Node& joined, std::size_t side) {
    const Join& join = *as<Join>(joined);
    const Node& lookup = joined.inputs[1 - side];
    const ColumnSet lookup_columns = outputs_of(lookup);
    const ColumnSet grouped_columns = outputs_of(joined.inputs[side]);
    const bool is_inner = join.kind == JoinKind::inner;

    std::vector<Key> keys;
    ColumnSet lookup_key;
    for (const Expr& conjunct : conjuncts_of(join.condition)) {
      const std::optional<Equality> pair = as_equality(conjunct, lookup_columns, grouped_columns);
      if (!pair || !pair->equates_columns() || !lookup_columns.contains(pair->left.column_index())) return std::nullopt;
      if (!groups_by(aggregate.keys, pair->left) && !(is_inner && groups_by(aggregate.keys, pair->right))) {
        return std::nullopt;
      }
      lookup_key.add(pair->left);
      if (!groups_by(keys, pair->right)) keys.push_back({pair->right.column_index()});
    }
    if (keys.empty() || !is_unique_on(lookup, lookup_key)) return std::nullopt;
    for (const Key& key : aggregate.keys) {
      if (!lookup_columns.contains(key.column) && !std::ranges::contains(keys, key)) keys.push_back(key);
    }
    return keys;
  }

  bool group_one_side(Node& node, Node& joined, std::size_t side) {
    Aggregate below = *as<Aggregate>(node);
    std::optional<std::vector<Key>> keys = keys_below(below, joined, side);
    if (!keys) return false;
    below.keys = std::move(*keys);
    const auto* project = as<Project>(node.inputs[0]);
    ColumnSet read = columns_read_by(below);
    if (project) read.add(columns_read_by(*project));
    if (read.overlaps(outputs_of(joined.inputs[1 - side])) || !chooses_below(node, joined.inputs[side])) return false;

    std::vector<Definition> counts;
    if (as<Join>(joined)->kind == JoinKind::left) {
      counts = fill_in_missing_groups(query_, below, MissingGroup::one_row_of_nulls);
    }
    if (project) put_above(joined.inputs[side], *project);
    put_above(joined.inputs[side], std::move(below));
    Node result = std::move(joined);
    node = std::move(result);
    put_project_above(node, std::move(counts));
    return true;
  }

  bool chooses_below(const Node& node, const Node& grouped) {
    Estimator estimator(query_);
    const double rows = estimator.estimate(grouped).rows;
    const double joined_rows = estimator.estimate(node.inputs[0]).rows;
    const auto keys = static_cast<double>(as<Aggregate>(node)->keys.size());
    const std::array alternatives{Alternative{"above the join", rows + joined_rows * (3 + 2 * keys)},
                                  Alternative{"below the join", 3 * rows}};
    return chooser_.choose("aggregate placement", alternatives) == 1;
  }

  /// The one argument of all the DISTINCT calls, if the other calls can be computed in two steps.
  std::optional<Key> distinct_argument(const Aggregate& aggregate) const {
    std::optional<Key> argument;
    for (const auto& [id, call] : aggregate.calls) {
      if (!call.distinct) {
        if (!combiner_of(call.function)) return std::nullopt;
        continue;
      }
      if (call.filter || call.arguments.size() != 1) return std::nullopt;
      const Key key{call.arguments[0], effective_collation(call.collation, call.argument_types[0])};
      if (argument && key != *argument) return std::nullopt;
      argument = key;
    }
    return argument;
  }

  /// Both groupings can then be split into a partial and a global phase.
  bool group_by_distinct_argument(Node& node) {
    Aggregate& upper = *as<Aggregate>(node);
    const std::optional<Key> argument = distinct_argument(upper);
    if (!argument) return false;
    const std::array alternatives{Alternative{"within each group", 2}, Alternative{"by a grouping of its own", 1}};
    if (chooser_.choose("DISTINCT argument", alternatives) == 0) return false;

    Aggregate lower{.keys = upper.keys};
    if (!std::ranges::contains(lower.keys, *argument)) lower.keys.push_back(*argument);
    std::vector<Definition> counts;
    for (Computed<AggregateCall>& each : upper.calls) {
      if (!std::exchange(each.call.distinct, false)) compute_in_two_steps(each, lower, counts);
    }
    put_above(node.inputs[0], std::move(lower));
    put_project_above(node, std::move(counts));
    return true;
  }

  /// A key that the others fix need not be hashed or compared: any row of the group has its value.
  void carry_dependent_keys(Aggregate& aggregate, const Node& input) {
    std::vector<Key> keys = aggregate.keys;
    std::vector<Computed<AggregateCall>> carried;
    for (std::size_t i = keys.size(); keys.size() > 1 && i-- > 0;) {
      const ColumnId id = keys[i].column;
      ColumnSet fixed;
      for (const Key& other : keys) {
        if (other.column != id && other.collation == Collation::binary) fixed.add(other.column);
      }
      if (std::ranges::count(keys, id, &Key::column) > 1 || !columns_fixed_by(input, fixed).contains(id)) continue;
      keys.erase(keys.begin() + static_cast<std::ptrdiff_t>(i));
      carried.push_back({id, {AggregateFunction::any_value, {id}, {query_.columns[id].type}}});
    }
    if (carried.empty()) return;
    constexpr double carrying_work = 8;
    Estimator estimator(query_);
    const double rows = estimator.estimate(input).rows;
    const std::array alternatives{Alternative{"group by them", rows},
                                  Alternative{"carry them", estimator.groups(keys, rows) * carrying_work}};
    if (chooser_.choose("dependent keys", alternatives) == 0) return;
    aggregate.keys = std::move(keys);
    aggregate.calls.append_range(carried);
  }

  void compute_in_two_steps(Computed<AggregateCall>& upper, Aggregate& lower, std::vector<Definition>& counts) {
    const Column column = query_.columns[upper.id];
    const AggregateCall call = upper.call;
    lower.calls.push_back({query_.add_column(column.label, column.type), call});
    upper.call = {*combiner_of(call.function), {lower.calls.back().id}, {column.type}, call.collation};
    if (upper.call.function == call.function) return;
    // The sum of no counts is NULL.
    const ColumnId count = std::exchange(upper.id, query_.add_column(column.label, column.type));
    counts.push_back({count, Expr::call(Function::coalesce, {Expr::column(upper.id, column.type), Expr::integer(0)})});
  }

  Query& query_;
  Chooser& chooser_;
};

}  // namespace

void rewrite_aggregates(Query& query, Chooser& chooser) { AggregateRewriter(query, chooser).visit(query.root); }

}  // namespace reweave::engine::logical
