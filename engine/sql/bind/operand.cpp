#include "engine/sql/bind/operand.h"

#include "engine/sql/version_rules.h"

#include <ranges>

namespace reweave::engine::binder {
namespace {

bool is_numeric(Affinity affinity) { return affinity >= Affinity::numeric; }

Affinity comparison_affinity(Affinity left, Affinity right) {
  if (is_numeric(left) || is_numeric(right)) return Affinity::numeric;
  if (left == Affinity::none) return right;
  return right == Affinity::none ? left : Affinity::none;
}

Collation comparison_collation(const Traits& left, const Traits& right) {
  const bool right_wins = !left.collation_is_explicit && (right.collation_is_explicit || !left.collation);
  return (right_wins ? right : left).collation_or_binary();
}

/// Leaves a column bare where it can, so that its indexes stay of use.
Expr with_affinity(const Operand& operand, Affinity affinity, Encoding encoding) {
  const Affinity own = operand.traits.affinity;
  const bool has_it = operand.traits.conforms && (own == affinity || (is_numeric(own) && is_numeric(affinity)));
  return has_it ? operand.value : apply_affinity(operand.value, affinity, encoding);
}

/// The first pair that differs decides.
Expr order_rows(Function comparison, std::span<const Operand> left, std::span<const Operand> right, Encoding encoding) {
  std::vector<Expr> branches;
  for (std::size_t i = 0; i + 1 < left.size(); ++i) {
    branches.push_back(
        Expr::call(Function::is_not, {compare(Function::equal, left[i], right[i], encoding), Expr::integer(1)}));
    branches.push_back(compare(comparison, left[i], right[i], encoding));
  }
  branches.push_back(compare(comparison, left.back(), right.back(), encoding));
  return Expr::call(Function::case_when, std::move(branches));
}

}  // namespace

std::vector<Expr> values_of(std::span<const Operand> operands) {
  return {std::from_range, operands | std::views::transform(&Operand::value)};
}

Operand computed(Expr value, std::span<const Operand> operands) {
  for (const auto& [_, traits] : operands) {
    if (traits.collation_is_explicit) {
      return {std::move(value), {.collation = traits.collation, .collation_is_explicit = true}};
    }
  }
  return {std::move(value)};
}

Collation first_collation(std::span<const Operand> operands) {
  for (const Operand& operand : operands) {
    if (operand.traits.collation) return *operand.traits.collation;
  }
  return Collation::binary;
}

Expr integer_as_real(const Expr& value) {
  if (value.type() != Type::mixed) return value.type() == Type::integer ? cast(value, Affinity::real) : value;
  const Expr is_integer =
      Expr::call(Function::equal, {Expr::call(Function::type_of, {value}), Expr::literal(Value::of_text("integer"))});
  return Expr::call(Function::case_when, {is_integer, cast(value, Affinity::real), value});
}

Expr compare(Function comparison, const Operand& left, const Operand& right, Encoding encoding) {
  const Affinity affinity = comparison_affinity(left.traits.affinity, right.traits.affinity);
  return Expr::call(comparison, {with_affinity(left, affinity, encoding), with_affinity(right, affinity, encoding)},
                    comparison_collation(left.traits, right.traits), encoding);
}

Expr compare_rows(Function comparison, std::span<const Operand> left, std::span<const Operand> right,
                  Encoding encoding) {
  if (left.size() == 1) return compare(comparison, left.front(), right.front(), encoding);
  const bool all_must_hold = comparison == Function::equal || comparison == Function::is;
  const bool one_must_hold = comparison == Function::not_equal || comparison == Function::is_not;
  if (!all_must_hold && !one_must_hold) return order_rows(comparison, left, right, encoding);
  std::vector<Expr> pairs;
  pairs.reserve(left.size());
  for (std::size_t i = 0; i < left.size(); ++i) pairs.push_back(compare(comparison, left[i], right[i], encoding));
  return Expr::call(all_must_hold ? Function::logical_and : Function::logical_or, std::move(pairs));
}

Expr find_in_list(const Operand& sought, std::span<const Operand> list, Encoding encoding) {
  // Older versions read a list of one constant as `=`, which lets that constant's COLLATE count.
  if (list.size() == 1 && !list.front().value.reads_columns() &&
      !linked_version_rules().lone_candidate_lends_no_collation) {
    return compare(Function::equal, sought, computed(list.front().value, list), encoding);
  }
  const Affinity affinity = comparison_affinity(sought.traits.affinity, Affinity::none);
  std::vector<Expr> arguments{with_affinity(sought, affinity, encoding)};
  for (const Operand& candidate : list) arguments.push_back(with_affinity(candidate, affinity, encoding));
  return Expr::call(Function::in_list, std::move(arguments), sought.traits.collation_or_binary());
}

}  // namespace reweave::engine::binder
