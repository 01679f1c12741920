#include "engine/sql/bind/scalar/operators.h"

#include "engine/data/error.h"
#include "engine/sql/bind/scalar/expression.h"
#include "engine/sql/bind/scalar/literal.h"
#include "engine/sql/bind/scalar/name.h"

namespace reweave::engine::binder {
namespace {

using syntax::Operator;

constexpr std::pair<Operator, Function> operator_functions[] = {
    {Operator::negate, Function::negate},
    {Operator::bit_not, Function::bit_not},
    {Operator::logical_not, Function::logical_not},
    {Operator::logical_and, Function::logical_and},
    {Operator::logical_or, Function::logical_or},
    {Operator::equal, Function::equal},
    {Operator::not_equal, Function::not_equal},
    {Operator::less, Function::less},
    {Operator::less_equal, Function::less_equal},
    {Operator::greater, Function::greater},
    {Operator::greater_equal, Function::greater_equal},
    {Operator::is, Function::is},
    {Operator::add, Function::add},
    {Operator::subtract, Function::subtract},
    {Operator::multiply, Function::multiply},
    {Operator::divide, Function::divide},
    {Operator::remainder, Function::remainder},
    {Operator::concat, Function::concat},
    {Operator::bit_and, Function::bit_and},
    {Operator::bit_or, Function::bit_or},
    {Operator::shift_left, Function::shift_left},
    {Operator::shift_right, Function::shift_right},
};

Function function_of(Operator written) {
  for (const auto& [each, function] : operator_functions) {
    if (each == written) return function;
  }
  throw_internal_error("an operator has no function");
}

/// Compares one row with others, and remembers all their terms, any of which may lend the result a collation.
class Comparisons {
 public:
  Comparisons(const syntax::Expression& left, Block& block)
      : block_(block), terms_(bind_row(left, block)), width_(terms_.size()) {}

  Expr with(Function comparison, const syntax::Expression& right) {
    const Row row = bind_row(right, block_);
    if (row.size() != width_) reject(right.offset, "a row of {} is compared with one of {}", width_, row.size());
    terms_.append_range(row);
    return compare_rows(comparison, std::span(terms_).first(width_), row, block_.context().encoding());
  }

  void note(const Operand& term) { terms_.push_back(term); }
  Operand result(Expr value) const { return computed(std::move(value), terms_); }

 private:
  Block& block_;
  Row terms_;
  std::size_t width_;
};

Operand bind_comparison(Function comparison, const syntax::Expression& expression, Block& block) {
  Comparisons left(expression.operands[0], block);
  return left.result(left.with(comparison, expression.operands[1]));
}

Operand bind_is(const syntax::Expression& expression, Block& block) {
  const std::optional<bool> truth = truth_word(without_collate(expression.operands[1]), block);
  if (!truth) return bind_comparison(Function::is, expression, block);
  const Operand tested = bind_scalar(expression.operands[0], block);
  const Expr outcome = Expr::call(Function::truth, {tested.value}, Collation::binary, block.context().encoding());
  return computed(Expr::call(Function::is, {outcome, Expr::integer(*truth ? 1 : 0)}), {&tested, 1});
}

Operand bind_between(const syntax::Expression& expression, Block& block) {
  Comparisons tested(expression.operands[0], block);
  return tested.result(Expr::call(Function::logical_and, {tested.with(Function::greater_equal, expression.operands[1]),
                                                          tested.with(Function::less_equal, expression.operands[2])}));
}

Operand bind_in_list(const syntax::Expression& expression, Block& block) {
  const syntax::Expression& sought = expression.operands.front();
  const auto list = std::span(expression.operands).subspan(1);
  if (sought.is(Operator::row)) {
    Comparisons row(sought, block);
    std::vector<Expr> matches;
    for (const syntax::Expression& candidate : list) matches.push_back(row.with(Function::equal, candidate));
    return row.result(Expr::call(Function::logical_or, std::move(matches)));
  }
  const std::vector<Operand> terms = bind_scalars(expression.operands, block);
  return computed(find_in_list(terms.front(), std::span(terms).subspan(1), block.context().encoding()), terms);
}

/// The sign changes no value, but it hides a column's affinity.
Operand bind_unary_plus(const syntax::Expression& expression, Block& block) {
  Operand operand = bind_scalar(expression.operands.front(), block);
  operand.traits.affinity = Affinity::none;
  return operand;
}

Operand bind_plain(Function function, const syntax::Expression& expression, Block& block) {
  const std::vector<Operand> terms = bind_scalars(expression.operands, block);
  return computed(Expr::call(function, values_of(terms), Collation::binary, block.context().encoding()), terms);
}

Operand bind_case_with_base(std::span<const syntax::Expression> operands, Block& block) {
  Comparisons base(operands.front(), block);
  std::vector<Expr> arguments;
  for (std::size_t i = 1; i < operands.size(); ++i) {
    if (i % 2 == 1 && i + 1 < operands.size()) {
      arguments.push_back(base.with(Function::equal, operands[i]));
    } else {
      const Operand outcome = bind_scalar(operands[i], block);
      base.note(outcome);
      arguments.push_back(outcome.value);
    }
  }
  return base.result(Expr::call(Function::case_when, std::move(arguments)));
}

}  // namespace

Operand bind_operator(const syntax::Expression& expression, Block& block) {
  const Operator written = *expression.as<Operator>();
  switch (written) {
    case Operator::unary_plus:
      return bind_unary_plus(expression, block);
    case Operator::is:
      return bind_is(expression, block);
    case Operator::between:
      return bind_between(expression, block);
    case Operator::in_list:
      return bind_in_list(expression, block);
    case Operator::row:
      reject(expression.offset, "a row value can only be compared");
    default:
      const Function function = function_of(written);
      return is_comparison(function) ? bind_comparison(function, expression, block)
                                     : bind_plain(function, expression, block);
  }
}

Operand bind_case(const syntax::Expression& expression, Block& block) {
  return expression.as<syntax::Case>()->has_base ? bind_case_with_base(expression.operands, block)
                                                 : bind_plain(Function::case_when, expression, block);
}

}  // namespace reweave::engine::binder
