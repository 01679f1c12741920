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
  operand.traits.stated_classes = operand.traits.classes();
  operand.traits.affinity = Affinity::none;
  return operand;
}

Operand apply_function(Function function, std::span<const Operand> terms, Block& block) {
  return computed(Expr::call(function, values_of(terms), Collation::binary, block.context().encoding()), terms);
}

/// Whether this operand of a CASE, not counting any base, is one that it may give.
bool is_outcome(std::size_t place, std::size_t count) { return place % 2 == 1 || place + 1 == count; }

Operand bind_case_with_base(std::span<const syntax::Expression> operands, Block& block) {
  Comparisons base(operands.front(), block);
  operands = operands.subspan(1);
  std::vector<Expr> arguments;
  Classes classes;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (is_outcome(i, operands.size())) {
      const Operand outcome = bind_scalar(operands[i], block);
      base.note(outcome);
      arguments.push_back(outcome.value);
      classes = classes | outcome.traits.classes();
    } else {
      arguments.push_back(base.with(Function::equal, operands[i]));
    }
  }
  Operand result = base.result(Expr::call(Function::case_when, std::move(arguments)));
  result.traits.stated_classes = classes;
  return result;
}

Operand bind_searched_case(std::span<const syntax::Expression> operands, Block& block) {
  const std::vector<Operand> terms = bind_scalars(operands, block);
  Classes classes;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (is_outcome(i, terms.size())) classes = classes | terms[i].traits.classes();
  }
  Operand result = apply_function(Function::case_when, terms, block);
  result.traits.stated_classes = classes;
  return result;
}

Operand bind_computation(Operator written, const syntax::Expression& expression, Block& block) {
  switch (written) {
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
                                     : apply_function(function, bind_scalars(expression.operands, block), block);
  }
}

}  // namespace

Operand bind_operator(const syntax::Expression& expression, Block& block) {
  const Operator written = *expression.as<Operator>();
  if (written == Operator::unary_plus) return bind_unary_plus(expression, block);
  Operand result = bind_computation(written, expression, block);
  result.traits.stated_classes = {.number = written != Operator::concat, .text = written == Operator::concat};
  return result;
}

Operand bind_case(const syntax::Expression& expression, Block& block) {
  return expression.as<syntax::Case>()->has_base ? bind_case_with_base(expression.operands, block)
                                                 : bind_searched_case(expression.operands, block);
}

}  // namespace reweave::engine::binder
