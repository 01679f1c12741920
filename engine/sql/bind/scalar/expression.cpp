#include "engine/sql/bind/scalar/expression.h"

#include <format>

#include "engine/data/error.h"
#include "engine/expr/conversion.h"
#include "engine/expr/evaluate.h"
#include "engine/sql/bind/scalar/call.h"
#include "engine/sql/bind/scalar/literal.h"
#include "engine/sql/bind/scalar/name.h"
#include "engine/sql/bind/scalar/operators.h"
#include "engine/sql/bind/scalar/subquery.h"

namespace reweave::engine::binder {
namespace {

Operand bind_cast(const syntax::Cast& target, Operand operand, Encoding encoding) {
  const Affinity affinity = target.type_name.empty() ? Affinity::numeric : affinity_of_type_name(target.type_name);
  operand.value = cast(operand.value, affinity, encoding);
  operand.traits.affinity = affinity;
  operand.traits.conforms = operand.traits.is_cast = true;
  operand.traits.stated_classes.reset();
  return operand;
}

Operand bind_collate(const syntax::Collate& collate, Operand operand) {
  operand.traits.collation = find_collation(collate.collation);
  operand.traits.collation_is_explicit = true;
  operand.traits.collation_is_late = operand.traits.is_cast = false;
  return operand;
}

Operand bind_form(const syntax::Expression& expression, Block& block) {
  const Encoding encoding = block.context().encoding();
  if (std::optional<Value> value = literal_value(expression)) {
    const Classes classes{value->datum().is_number(), value->type() == Type::text};
    return {Expr::literal(classes.text ? to_stored_text(value->datum().bytes(), encoding) : *std::move(value)),
            {.stated_classes = classes}};
  }
  if (const auto* name = expression.as<syntax::ColumnName>()) return bind_name(*name, expression.offset, block);
  if (expression.as<syntax::Operator>() != nullptr) return bind_operator(expression, block);
  if (expression.as<syntax::Call>() != nullptr) return bind_call(expression, block);
  if (expression.as<syntax::Case>() != nullptr) return bind_case(expression, block);
  if (expression.as<syntax::Subquery>() != nullptr) return bind_subquery(expression, block);
  Operand operand = bind_scalar(expression.operands.front(), block);
  if (const auto* target = expression.as<syntax::Cast>()) return bind_cast(*target, std::move(operand), encoding);
  return bind_collate(*expression.as<syntax::Collate>(), std::move(operand));
}

}  // namespace

Operand bind_scalar(const syntax::Expression& expression, Block& block) {
  const DepthGuard guard = block.context().descend(expression.offset);
  block.context().count_terms(1, expression.offset);
  try {
    return bind_form(expression, block);
  } catch (const Error& error) {
    if (error.sql_offset()) throw;
    throw Error(error.kind(), error.what(), expression.offset);
  }
}

std::vector<Operand> bind_scalars(std::span<const syntax::Expression> expressions, Block& block) {
  std::vector<Operand> operands;
  operands.reserve(expressions.size());
  for (const syntax::Expression& expression : expressions) operands.push_back(bind_scalar(expression, block));
  return operands;
}

Row bind_row(const syntax::Expression& expression, Block& block) {
  if (expression.is(syntax::Operator::row)) return bind_scalars(expression.operands, block);
  const auto* subquery = expression.as<syntax::Subquery>();
  if (subquery != nullptr && subquery->use == syntax::Subquery::Use::scalar) return bind_first_row(expression, block);
  return {bind_scalar(expression, block)};
}

Expr bind_condition(const syntax::Expression& expression, Block& block) {
  return as_condition(bind_scalar(expression, block).value, block.context().encoding());
}

std::int64_t bind_integer_constant(const syntax::Expression& expression, std::string_view role, Block& block) {
  Steps subqueries;
  const InClause clause(block, {.name = role, .steps = &subqueries});
  const Expr constant = bind_scalar(expression, block).value;
  if (constant.reads_columns()) refuse(expression.offset, std::format("a column or subquery as {}", role));
  const Value value = evaluate_scalar(constant);
  const Datum number = with_numeric_affinity(value.datum());
  if (!number.is_number() || engine::compare(number, Datum::of_integer(to_integer(number))) != 0) {
    reject(expression.offset, "{} must be an integer", role);
  }
  return to_integer(number);
}

}  // namespace reweave::engine::binder
