#include "engine/planner/relations/join_analysis.h"

#include "engine/plan/join_kind.h"
#include "engine/planner/keys.h"
#include "engine/planner/relations/relations.h"
#include "engine/planner/relations/table_relation.h"

namespace reweave::engine::search {
namespace {

using LogicalKind = logical::JoinKind;

/// Splits the condition into keys and residual, and makes the inputs that compute the keys.
void find_keys(Workspace& workspace, const std::array<ColumnSet, 2>& sides, const ColumnSet& columns,
               JoinAnalysis& analysis) {
  std::array<std::vector<logical::Definition>, 2> definitions;
  std::array<std::vector<SortKey>, 2> keys;
  ColumnSet kept = columns;
  for (const Expr& conjunct : logical::conjuncts_of(analysis.join.condition)) {
    const std::optional<logical::Equality> equality = as_equality(conjunct, sides[0], sides[1]);
    if (!equality) {
      analysis.residual.push_back(conjunct);
      kept.add(conjunct);
      continue;
    }
    const std::array values{equality->left, equality->right};
    const Type type = values[0].type() == values[1].type() ? values[0].type() : Type::mixed;
    JoinAnalysis::KeyPair& pair = analysis.pairs.emplace_back();
    pair.nulls_match = equality->nulls_match;
    for (const Side side : {0, 1}) {
      const Expr value = convert(values[side], type);
      ColumnId id = value.is_column() ? value.column_index() : 0;
      // A column that serves in two keys gets a second id, so that each key names its partner.
      if (!value.is_column() || !sides[side].contains(id) || std::ranges::contains(keys[side], id, &SortKey::column)) {
        id = workspace.query.add_column("key", type);
        definitions[side].push_back({id, value});
      }
      pair.keys[side] = keys[side].emplace_back(ascending(id, equality->collation));
    }
  }
  for (const Side side : {0, 1}) {
    Relation& input = *analysis.inputs[side];
    ColumnSet own = kept & input.columns();
    for (const SortKey& key : keys[side]) own.add(key.column);
    analysis.keys[side] = workspace.pool.list(keys[side]);
    analysis.keyed_inputs[side] =
        definitions[side].empty() ? &input : &project_relation(workspace, input, std::move(definitions[side]), own);
  }
}

bool can_run(const JoinAnalysis& analysis, JoinMethod method, Side first, bool is_lateral) {
  const JoinKind kind = analysis.kind(first);
  if (method == JoinMethod::loop) return loop_join_runs(kind) && (first == 0 || !is_lateral);
  if (is_lateral) return false;
  if (method == JoinMethod::merge) return !analysis.pairs.empty() && merge_join_runs(kind);
  return kind != JoinKind::left_in &&
         (kind != JoinKind::right_in ||
          (analysis.pairs.size() == 1 && !analysis.pairs[0].nulls_match && analysis.residual.empty()));
}

void find_methods(const logical::Hints& hints, bool is_lateral, JoinAnalysis& analysis) {
  const std::array hinted{hints.hash_join, hints.merge_join, hints.loop_join};
  bool can_obey = false;
  for (std::size_t method = 0; method < hinted.size(); ++method) {
    std::array<bool, 2>& allowed = analysis.allowed[method];
    for (const Side first : {0, 1}) allowed[first] = can_run(analysis, JoinMethod(method), first, is_lateral);
    if (hints.force_order && allowed[0]) allowed[1] = false;
    can_obey |= hinted[method] && (allowed[0] || allowed[1]);
  }
  for (std::size_t method = 0; can_obey && method < hinted.size(); ++method) {
    if (!hinted[method]) analysis.allowed[method] = {};
  }
}

Relation* probe_input(const JoinAnalysis& analysis, Side side, double matched_share) {
  constexpr double false_positive_share = 0.03;
  constexpr double most_passing_share = 0.7;
  const double share = matched_share + false_positive_share;
  const auto* table = dynamic_cast<const TableRelation*>(analysis.keyed_inputs[side]);
  if (!table || analysis.pairs.empty() || !drops_unmatched_right_rows(analysis.kind(1 - side)) ||
      share > most_passing_share) {
    return analysis.keyed_inputs[side];
  }
  return &table->restricted({}, table->columns(), table->rows() * share);
}

}  // namespace

JoinAnalysis::JoinAnalysis(Workspace& workspace, const logical::Node& node, const ColumnSet& columns)
    : join(*as<logical::Join>(node)) {
  const std::array sides{outputs_of(node.inputs[0]), outputs_of(node.inputs[1])};
  const ColumnSet parameters = is_subquery_join(join.kind) ? outer_columns_of(node.inputs[1]) & sides[0] : ColumnSet();
  const ColumnSet wanted = columns | columns_read_by(node.operation) | parameters;
  for (const Side side : {0, 1}) inputs[side] = &relation_for(workspace, node.inputs[side], wanted);
  const std::array estimates{inputs[0]->estimate(), inputs[1]->estimate()};
  estimate = workspace.estimator.estimate(node, estimates);

  find_keys(workspace, sides, columns, *this);
  find_methods(workspace.query.hints, !parameters.empty(), *this);
  const logical::JoinSelectivity selectivity = workspace.estimator.join_selectivity(join.condition, sides[0], sides[1]);
  candidates = estimates[0].rows * estimates[1].rows * selectivity.key_share();
  // A join without keys is ruinous if its inputs are much larger than they seem.
  if (pairs.empty()) candidates = estimates[0].cautious_rows() * estimates[1].cautious_rows();

  for (const Side side : {0, 1}) {
    probe_inputs[side] = probe_input(*this, side, estimates[1 - side].rows * selectivity.key_share());
    const auto* table = dynamic_cast<const TableRelation*>(inputs[side]);
    if (!table || !join.condition || join.kind == LogicalKind::in || !allows(JoinMethod::loop, 1 - side)) continue;
    lookups[side] = &table->restricted(split_conjuncts(*join.condition), columns, table->rows() * selectivity.share());
  }
}

JoinKind JoinAnalysis::kind(Side first) const {
  const auto by_side = [first](JoinKind if_left, JoinKind if_right) { return first == 0 ? if_left : if_right; };
  switch (join.kind) {
    case LogicalKind::inner:
      return JoinKind::inner;
    case LogicalKind::left:
    case LogicalKind::scalar:
      return by_side(JoinKind::left_outer, JoinKind::right_outer);
    case LogicalKind::right:
      return by_side(JoinKind::right_outer, JoinKind::left_outer);
    case LogicalKind::full:
      return JoinKind::full_outer;
    case LogicalKind::semi:
      return by_side(JoinKind::left_semi, JoinKind::right_semi);
    case LogicalKind::anti:
      return by_side(JoinKind::left_anti, JoinKind::right_anti);
    case LogicalKind::exists:
      return by_side(JoinKind::left_exists, JoinKind::right_exists);
    case LogicalKind::in:
      break;
  }
  return by_side(JoinKind::left_in, JoinKind::right_in);
}

bool JoinAnalysis::preserves(Side side) const { return preserves_input(kind(0), side); }

bool JoinAnalysis::keeps_values_of(Side side) const { return keeps_values_of_input(kind(0), side); }

std::optional<KeyList> JoinAnalysis::translate(KeyPool& pool, KeyList wanted, Side side) const {
  const auto is_own = [&](const SortKey& key) { return keyed_inputs[side]->columns().contains(key.column); };
  if (std::ranges::all_of(wanted, is_own)) return wanted;
  if (join.kind != LogicalKind::inner) return std::nullopt;
  std::vector<SortKey> translated(std::from_range, wanted);
  for (SortKey& key : translated) {
    if (is_own(key)) continue;
    const auto pair = std::ranges::find(pairs, ascending(key.column, Collation::binary),
                                        [side](const KeyPair& each) { return each.keys[1 - side]; });
    if (pair == pairs.end()) return std::nullopt;
    key.column = pair->keys[side].column;
  }
  return pool.list(translated);
}

KeyList JoinAnalysis::partners(KeyPool& pool, KeyList own, Side side) const {
  if (own == keys[side]) return keys[1 - side];
  std::vector<SortKey> found;
  for (const SortKey& key : own) {
    found.push_back(
        std::ranges::find(pairs, key, [side](const KeyPair& each) { return each.keys[side]; })->keys[1 - side]);
  }
  return pool.list(found);
}

}  // namespace reweave::engine::search
