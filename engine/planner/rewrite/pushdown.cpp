#include <algorithm>

#include "engine/plan/logical/tree.h"
#include "engine/plan/overloaded.h"
#include "engine/planner/rewrite/predicates.h"
#include "engine/planner/rewrite/rewrites.h"

namespace reweave::engine::logical {
namespace {

using Conjuncts = std::vector<Expr>;

/// Definitions that read each other can grow without bound when they are written out.
constexpr std::size_t most_inlined_nodes = 48;

void push(Node& node, Conjuncts conjuncts);

Conjuncts extract_not_reading(Conjuncts& conjuncts, const ColumnSet& columns) {
  return extract_if(conjuncts, [&](const Expr& conjunct) { return !columns.overlaps(ColumnSet(conjunct)); });
}

/// The columns that have just one value in each group. Under NOCASE a group has several, which a condition could tell
/// apart.
ColumnSet exact_keys(const std::vector<Key>& keys) {
  ColumnSet exact;
  for (const Key& key : keys) {
    if (key.collation == Collation::binary) exact.add(key.column);
  }
  return exact;
}

/// So has a group of mixed numbers, such as 1 and 1.0.
bool reads_mixed_column(const Expr& expr) {
  return expr.is_column() ? expr.type() == Type::mixed : std::ranges::any_of(expr.arguments(), reads_mixed_column);
}

/// Pushes the conjuncts that keep or drop whole groups.
void push_through_groups(Node& node, const std::vector<Key>& keys, Conjuncts& conjuncts) {
  ColumnSet varying = outputs_of(node);
  varying.remove(exact_keys(keys));
  push(node.inputs[0], extract_if(conjuncts, [&](const Expr& conjunct) {
         return !keys.empty() && !varying.overlaps(ColumnSet(conjunct)) && !reads_mixed_column(conjunct);
       }));
}

void push_through_project(Node& node, const Project& project, Conjuncts& conjuncts) {
  const auto definition_of = [&](const Expr& leaf) {
    const auto found = std::ranges::find(project.definitions, leaf.column_index(), &Definition::id);
    return found == project.definitions.end() ? leaf : found->value;
  };
  const std::function<std::size_t(const Expr&, bool)> size_of = [&](const Expr& expr, bool inlining) {
    if (expr.is_column() && inlining) return size_of(definition_of(expr), false);
    std::size_t size = 1;
    for (const Expr& argument : expr.arguments()) size += size_of(argument, inlining);
    return size;
  };
  const ColumnSet defined = columns_defined_by(node.operation);
  Conjuncts below = extract_not_reading(conjuncts, defined);
  const auto is_small = [&](const Expr& conjunct) { return size_of(conjunct, true) <= most_inlined_nodes; };
  for (const Expr& conjunct : extract_if(conjuncts, is_small)) {
    below.append_range(factored_conjuncts(substitute(conjunct, definition_of)));
  }
  push(node.inputs[0], std::move(below));
}

void push_through_union(Node& node, const UnionAll& all, Conjuncts& conjuncts) {
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const auto source_of = [&](ColumnId id) {
      const auto found = std::ranges::find(all.columns, id);
      return found == all.columns.end() ? id : all.sources[i][static_cast<std::size_t>(found - all.columns.begin())];
    };
    Conjuncts below;
    for (const Expr& conjunct : conjuncts) below.push_back(remap_columns(conjunct, source_of));
    push(node.inputs[i], std::move(below));
  }
  conjuncts.clear();
}

/// Sorts the conjuncts above a join, and those of its condition, into the places where they are tested.
class JoinPushdown {
 public:
  JoinPushdown(Node& node, Conjuncts& above)
      : node_(node),
        join_(*as<Join>(node)),
        above_(above),
        left_columns_(outputs_of(node.inputs[0])),
        right_columns_(outputs_of(node.inputs[1])) {
    if (join_.condition) condition_ = factored_conjuncts(*join_.condition);
  }

  void run() {
    const std::optional<Definition> fixed_mark = has_mark(join_.kind) ? test_mark_in_join() : std::nullopt;
    drop_rejected_null_rows();
    if (join_.kind == JoinKind::inner) {
      distribute_for_inner_join();
    } else if (join_.kind != JoinKind::full) {
      distribute_for_one_sided_join(fixed_mark);
    }
    if (join_.kind != JoinKind::in) join_.condition = condition_of(std::move(condition_));
    push(node_.inputs[0], std::move(left_));
    push(node_.inputs[1], std::move(right_));
    if (fixed_mark) put_project_above(node_, {*fixed_mark});
  }

 private:
  /// Makes a semi or anti join if a conjunct asks for one value of the mark, and returns that value.
  std::optional<Definition> test_mark_in_join() {
    const Expr mark = Expr::column(join_.mark, Type::integer);
    const auto is_mark = [&](const Expr& expr) { return expr == mark || expr == Expr::call(Function::truth, {mark}); };
    const auto is_negated_mark = [&](const Expr& expr) {
      return expr.is_call(Function::logical_not) && is_mark(expr.arguments()[0]);
    };
    if (std::erase_if(above_, is_mark) > 0) {
      join_.kind = JoinKind::semi;
      return Definition{join_.mark, Expr::integer(1)};
    }
    // A hash join can run NOT IN only as an `in` join, and only a correlated one gains from being an anti join.
    const bool may_be_anti =
        join_.kind == JoinKind::exists || outer_columns_of(node_.inputs[1]).overlaps(left_columns_);
    if (!may_be_anti || std::erase_if(above_, is_negated_mark) == 0) return std::nullopt;
    if (join_.kind == JoinKind::in && join_.condition) {
      condition_ = split_conjuncts(Expr::call(Function::coalesce, {as_condition(*join_.condition), Expr::integer(1)}));
    }
    join_.kind = JoinKind::anti;
    return Definition{join_.mark, Expr::integer(0)};
  }

  void drop_rejected_null_rows() {
    const auto needs_row_of = [&](const ColumnSet& side) {
      return std::ranges::any_of(above_, [&](const Expr& conjunct) { return rejects_nulls(conjunct, side); });
    };
    if (join_.kind == JoinKind::full && !needs_row_of(left_columns_) && needs_row_of(right_columns_)) {
      std::swap(node_.inputs[0], node_.inputs[1]);
      std::swap(left_columns_, right_columns_);
    }
    if (join_.kind == JoinKind::full && needs_row_of(left_columns_)) join_.kind = JoinKind::left;
    if (join_.kind == JoinKind::left && needs_row_of(right_columns_)) join_.kind = JoinKind::inner;
  }

  void distribute_for_inner_join() {
    for (const Expr& conjunct : std::exchange(above_, {})) add_conjunct(condition_, conjunct);
    condition_.append_range(transitive_conditions(condition_, condition_));
    left_ = extract_not_reading(condition_, right_columns_);
    right_ = extract_not_reading(condition_, left_columns_);
    add_implied(left_, condition_, left_columns_);
    add_implied(right_, condition_, right_columns_);
  }

  /// Each output row of such a join stems from one left row, so the conjuncts above may test that row first.
  void distribute_for_one_sided_join(const std::optional<Definition>& fixed_mark) {
    ColumnSet added = right_columns_;
    if (has_mark(join_.kind) || fixed_mark) added.add(join_.mark);
    left_ = extract_not_reading(above_, added);
    if (join_.kind == JoinKind::in) return;
    condition_.append_range(reading_right(transitive_conditions(left_, condition_)));
    if (join_.kind == JoinKind::semi) left_.append_range(extract_not_reading(condition_, right_columns_));
    right_ = extract_not_reading(condition_, left_columns_);
  }

  Conjuncts reading_right(Conjuncts conjuncts) const {
    std::erase_if(conjuncts, [&](const Expr& conjunct) { return !right_columns_.overlaps(ColumnSet(conjunct)); });
    return conjuncts;
  }

  static void add_implied(Conjuncts& target, const Conjuncts& source, const ColumnSet& columns) {
    for (const Expr& conjunct : source) {
      if (const auto implied = implied_condition_on(conjunct, columns))
        target.append_range(factored_conjuncts(*implied));
    }
  }

  Node& node_;
  Join& join_;
  Conjuncts& above_;
  ColumnSet left_columns_;
  ColumnSet right_columns_;
  Conjuncts condition_;
  Conjuncts left_;
  Conjuncts right_;
};

void push(Node& node, Conjuncts conjuncts) {
  Conjuncts pending;
  for (; const auto* filter = as<Filter>(node); splice_out(node)) {
    // What stood lower is tested first, since it may guard the rest against an error.
    const Conjuncts own = factored_conjuncts(filter->predicate);
    conjuncts.insert(conjuncts.begin(), own.begin(), own.end());
  }
  for (const Expr& conjunct : conjuncts) add_conjunct(pending, conjunct);

  match(
      node.operation, [&](const Project& project) { push_through_project(node, project, pending); },
      [&](const Join&) { JoinPushdown(node, pending).run(); },
      [&](const Aggregate& aggregate) { push_through_groups(node, aggregate.keys, pending); },
      [&](const Window& window) { push_through_groups(node, window.partition, pending); },
      [&](const Sort&) { push(node.inputs[0], std::exchange(pending, {})); },
      [&](const Limit&) { push(node.inputs[0], {}); },
      [&](const UnionAll& all) { push_through_union(node, all, pending); }, [](const auto&) {});
  put_filter_above(node, std::move(pending));
}

}  // namespace

void push_down_predicates(Query& query) { push(query.root, {}); }

}  // namespace reweave::engine::logical
