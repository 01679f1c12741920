#include "engine/sql/bind/scalar/literal.h"

#include <charconv>

#include "engine/data/collation.h"
#include "engine/expr/conversion.h"
#include "engine/sql/refusal.h"

namespace reweave::engine::binder {
namespace {

using LiteralKind = syntax::Literal::Kind;

std::optional<std::uint64_t> read_digits(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const bool fits = std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ec == std::errc();
  return fits ? std::optional(number) : std::nullopt;
}

/// The sign is part of the number because 9223372036854775808 is an integer only when it is negative.
Value number_value(const syntax::Literal& literal, bool negative, std::size_t offset) {
  constexpr std::uint64_t lowest = std::uint64_t{1} << 63;
  const std::string_view text = literal.content;
  const auto with_sign = [&](std::uint64_t bits) {
    return Value::of_integer(static_cast<std::int64_t>(negative ? 0 - bits : bits));
  };
  if (text.size() > 2 && fold_case(text[1]) == 'x') {
    const std::optional<std::uint64_t> bits = read_digits(text.substr(2), 16);
    if (!bits || (negative && *bits == lowest)) reject(offset, "this hex literal is too big");
    return with_sign(*bits);
  }
  if (literal.kind == LiteralKind::integer) {
    const std::optional<std::uint64_t> number = read_digits(text, 10);
    if (number && (*number < lowest || (negative && *number == lowest))) return with_sign(*number);
  }
  const double real = to_real(Datum::of_text(text));
  return Value::of_real(negative ? -real : real);
}

}  // namespace

std::optional<bool> literal_truth(const syntax::Expression& expression) {
  const auto* literal = expression.as<syntax::Literal>();
  return literal != nullptr && literal->kind == LiteralKind::truth ? std::optional(literal->content == "1")
                                                                   : std::nullopt;
}

std::optional<Value> literal_value(const syntax::Expression& expression) {
  const bool negative = expression.is(syntax::Operator::negate);
  const auto* literal = (negative ? expression.operands.front() : expression).as<syntax::Literal>();
  if (literal == nullptr) return std::nullopt;
  if (literal->kind == LiteralKind::integer || literal->kind == LiteralKind::real) {
    return number_value(*literal, negative, expression.offset);
  }
  if (negative) return std::nullopt;
  if (literal->kind == LiteralKind::null) return Value();
  if (const std::optional<bool> truth = literal_truth(expression)) return Value::of_integer(*truth ? 1 : 0);
  return literal->kind == LiteralKind::text ? Value::of_text(literal->content)
                                            : Value(Datum::of_blob(literal->content));
}

std::optional<std::int64_t> small_integer(const syntax::Expression& expression) {
  if (expression.is(syntax::Operator::unary_plus)) return small_integer(expression.operands.front());
  if (expression.is(syntax::Operator::negate)) {
    const std::optional<std::int64_t> positive = small_integer(expression.operands.front());
    return positive ? std::optional(-*positive) : std::nullopt;
  }
  const std::optional<Value> value = literal_value(expression);
  if (!value || value->datum().kind() != Datum::Kind::integer || literal_truth(expression)) return std::nullopt;
  const std::int64_t number = value->datum().integer();
  return number >= 0 && number <= INT32_MAX ? std::optional(number) : std::nullopt;
}

Collation find_collation(const syntax::Name& name) {
  if (const std::optional<Collation> collation = collation_named(name.text)) return *collation;
  reject(name.offset, "no such collation: {}; there are BINARY, NOCASE and RTRIM", name.text);
}

const syntax::Expression& without_collate(const syntax::Expression& expression) {
  return expression.as<syntax::Collate>() != nullptr ? without_collate(expression.operands.front()) : expression;
}

}  // namespace reweave::engine::binder
