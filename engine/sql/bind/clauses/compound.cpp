#include "engine/sql/bind/clauses/compound.h"

#include <algorithm>
#include <utility>

#include "engine/sql/bind/clauses/ordering.h"
#include "engine/sql/bind/clauses/simple_select.h"
#include "engine/sql/bind/clauses/values.h"
#include "engine/sql/version_rules.h"

namespace reweave::engine::binder {
namespace {

using syntax::SetOperator;

/// For each term of ORDER BY, the result column that it stands for, once that is known.
using SortPositions = std::vector<std::optional<std::size_t>>;

Relation bind_arm(const syntax::Arm& arm, const syntax::Select& select, const Surroundings& around,
                  SortPositions& positions) {
  if (const auto* values = std::get_if<syntax::Values>(&arm.body)) return bind_values(*values, around, arm.offset);
  SimpleSelectBinder binder(std::get<syntax::SimpleSelect>(arm.body), around);
  Relation relation = binder.bind({}, arm.offset);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const syntax::Expression& term = select.order_by[i].expression;
    if (!positions[i]) positions[i] = find_position(term, relation.columns.size());
    if (!positions[i]) positions[i] = binder.find_result(term);
  }
  return relation;
}

/// How SQLite gives a compound its order, which shows in collations and affinities.
enum class Sorting { none, by_merging_arms, as_derived_table };

Sorting sorting_of(const syntax::Select& select) {
  const auto compares_rows = [](const syntax::Arm& arm) { return arm.combine != SetOperator::union_all; };
  const auto has_collate = [](const syntax::OrderTerm& term) { return term.expression.holds<syntax::Collate>(); };
  if (select.order_by.empty()) return Sorting::none;
  const bool is_wrapped =
      std::ranges::any_of(select.order_by, has_collate) && std::ranges::any_of(select.arms, compares_rows);
  return is_wrapped ? Sorting::as_derived_table : Sorting::by_merging_arms;
}

/// Each column compares by the collation of the first arm that gives it one. A merge settles that before it plans
/// the arms' windows.
std::vector<Collation> compound_collations(std::span<const Relation> arms, Sorting sorting) {
  const bool is_early = sorting == Sorting::by_merging_arms || linked_version_rules().compound_ignores_late_collation;
  std::vector<Collation> collations;
  for (std::size_t i = 0; i < arms.front().columns.size(); ++i) {
    Row column;
    for (const Relation& arm : arms) {
      const Operand& operand = arm.columns[i].operand;
      if (!is_early || !operand.traits.collation_is_late) column.push_back(operand);
    }
    collations.push_back(first_collation(column));
  }
  return collations;
}

/// The affinity of a compound's column where the compound is read as a table.
Affinity derived_affinity(std::span<const Relation> arms, std::size_t column) {
  const VersionRules& rules = linked_version_rules();
  const Traits& first = arms.front().columns[column].operand.traits;
  if (!rules.arms_must_suit_affinity || arms.size() == 1) return first.affinity;
  Affinity affinity = Affinity::none;
  Classes others;
  for (const Relation& arm : arms) {
    const Traits& traits = arm.columns[column].operand.traits;
    const bool may_lend = affinity == Affinity::none && (&traits == &first || rules.later_arm_lends_affinity);
    if (may_lend && traits.affinity != Affinity::none) {
      affinity = traits.affinity;
    } else {
      others = others | traits.classes();
    }
  }
  if (affinity == Affinity::text) return others.number ? Affinity::blob : affinity;
  if (affinity < Affinity::numeric) return affinity;
  if (others.text) return Affinity::blob;
  // After a CAST, integers and REALs stay as they are.
  return first.is_cast ? Affinity::numeric : affinity;
}

/// Gives the first arm, whose traits the compound inherits, the affinities of the whole.
void settle_affinities(std::span<Relation> arms) {
  for (std::size_t i = 0; i < arms.front().columns.size(); ++i) {
    const Affinity affinity = derived_affinity(arms, i);
    Traits& traits = arms.front().columns[i].operand.traits;
    traits.conforms = std::exchange(traits.affinity, affinity) == affinity && traits.conforms;
  }
}

void keep_by_match(Relation& left, Relation right, logical::JoinKind kind, std::span<const Collation> collations,
                   Context& context) {
  materialize(left, context);
  materialize(right, context);
  std::vector<Expr> pairs;
  for (std::size_t i = 0; i < collations.size(); ++i) {
    pairs.push_back(
        Expr::call(Function::is, {left.columns[i].operand.value, right.columns[i].operand.value}, collations[i]));
    left.columns[i].last_traits = right.columns[i].last_traits;
    left.columns[i].last_traits.conforms = false;
  }
  left.node = logical::make_node(logical::Join{kind, join_conjuncts(std::move(pairs))}, std::move(left.node),
                                 std::move(right.node));
}

/// Folds the arms from left to right. Duplicates are removed as late as possible, so a run of UNIONs is one union.
Relation combine(std::span<const syntax::Arm> written, std::vector<Relation> arms,
                 std::span<const Collation> collations, Context& context) {
  std::vector<Relation> pending;
  bool owes_distinct = false;
  const auto settle = [&]() -> Relation& {
    Relation all = union_all(std::move(pending), context);
    pending.clear();
    return pending.emplace_back(std::move(all));
  };
  for (std::size_t i = 0; i < arms.size(); ++i) {
    const SetOperator operation = written[i].combine;
    if (operation == SetOperator::union_all && owes_distinct) remove_duplicates(settle(), collations, {}, context);
    owes_distinct = operation != SetOperator::union_all;
    if (operation == SetOperator::union_all || operation == SetOperator::union_distinct) {
      pending.push_back(std::move(arms[i]));
    } else {
      const auto kind = operation == SetOperator::intersect ? logical::JoinKind::semi : logical::JoinKind::anti;
      keep_by_match(settle(), std::move(arms[i]), kind, collations, context);
    }
    check_height(pending.front().node, written[i].offset);
  }
  Relation& all = settle();
  if (owes_distinct) remove_duplicates(all, collations, {}, context);
  return std::move(all);
}

}  // namespace

Relation bind_compound(const syntax::Select& select, const Surroundings& around) {
  SortPositions positions(select.order_by.size());
  std::vector<Relation> arms;
  for (const syntax::Arm& arm : select.arms) {
    arms.push_back(bind_arm(arm, select, around, positions));
    if (arms.back().columns.size() != arms.front().columns.size()) {
      reject(arm.offset, "this arm of the compound has {} columns, and the first has {}", arms.back().columns.size(),
             arms.front().columns.size());
    }
  }
  const Sorting sorting = sorting_of(select);
  const std::vector<Collation> collations = compound_collations(arms, sorting);
  settle_affinities(arms);
  Relation relation = combine(select.arms, std::move(arms), collations, *around.context);
  if (sorting == Sorting::as_derived_table) read_as_table(relation, *around.context);

  std::vector<Operand> keys;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const syntax::Expression& term = select.order_by[i].expression;
    if (!positions[i]) reject(term.offset, "a compound can be ordered only by its result columns");
    Operand key = relation.columns[*positions[i]].operand;
    if (sorting == Sorting::by_merging_arms) key.traits.collation = collations[*positions[i]];
    keys.push_back({key.value, with_collation_of(term, key.traits)});
  }
  sort_by(relation, select.order_by, keys, *around.context);
  return relation;
}

}  // namespace reweave::engine::binder
