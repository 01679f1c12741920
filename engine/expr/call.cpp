// How `Expr::call` types, simplifies and folds a call.

#include <algorithm>
#include <cstdlib>
#include <format>
#include <ranges>
#include <utility>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/expr/conversion.h"
#include "engine/expr/evaluate.h"
#include "engine/expr/node.h"
#include "engine/expr/scalar/pattern.h"
#include "engine/expr/scalar/value_set.h"
#include "engine/expr/traits.h"

namespace reweave::engine {
namespace {

using Arguments = std::vector<Expr>;

bool has_type(const Arguments& arguments, Type type) {
  return std::any_of(arguments.begin(), arguments.end(), [&](const Expr& argument) { return argument.type() == type; });
}

bool are_literals(std::span<const Expr> exprs) {
  return std::all_of(exprs.begin(), exprs.end(), [](const Expr& expr) { return expr.is_literal(); });
}

bool is_numeric(const Expr& expr) { return expr.type() == Type::integer || expr.type() == Type::real; }

bool is_small_integer(const Expr& expr) {
  return expr.is_literal() && expr.type() == Type::integer &&
         std::in_range<std::int32_t>(expr.value().datum().integer());
}

/// The same values, without tags that a function would only have to look at.
Expr narrowest(const Expr& expr) {
  if (expr.is_call(Function::to_mixed)) return expr.arguments()[0];
  return expr.is_literal() && expr.type() != expr.value().type() ? Expr::literal(expr.value()) : expr;
}

bool may_ask_for_fractions(const Expr& modifier) {
  if (!modifier.is_literal() || modifier.type() == Type::mixed) return true;
  return collation_key(to_text(modifier.value().datum()), Collation::nocase).starts_with("subsec");
}

Type result_type_of(Function function, const Arguments& arguments) {
  switch (traits_of(function).result) {
    case Result::integer:
      return Type::integer;
    case Result::real:
      return Type::real;
    case Result::text:
      return Type::text;
    case Result::arithmetic:
      if (has_type(arguments, Type::real)) return Type::real;
      return has_type(arguments, Type::text) || has_type(arguments, Type::mixed) ? Type::mixed : Type::integer;
    case Result::magnitude:
      return arguments[0].type() == Type::text ? Type::real : arguments[0].type();
    case Result::an_argument:
      return common_type(arguments);
    case Result::first_argument:
      return arguments[0].type();
    case Result::text_or_blob:
      return arguments[0].type() == Type::mixed ? Type::mixed : Type::text;
    case Result::text_or_unchanged:
      return arguments[0].type() == Type::text ? Type::text : Type::mixed;
    case Result::seconds:
      return std::ranges::any_of(arguments | std::views::drop(1), may_ask_for_fractions) ? Type::mixed : Type::integer;
    case Result::mixed:
      break;
  }
  return Type::mixed;
}

void precompute(ExprNode& call) {
  const std::span<const Expr> arguments = call.arguments;
  if (call.function == Function::in_list && are_literals(arguments.subspan(1))) {
    std::vector<Value> values;
    for (const Expr& candidate : arguments.subspan(1)) values.push_back(candidate.value());
    call.candidates = std::make_shared<const ValueSet>(std::move(values), call.collation);
  } else if (call.function == Function::like && arguments.size() == 2 && arguments[0].is_literal() &&
             arguments[0].type() == Type::text) {
    if (std::optional<Pattern> pattern = Pattern::of(arguments[0].value().datum().bytes())) {
      call.pattern = std::make_shared<const Pattern>(*std::move(pattern));
    }
  }
}

/// The call as it stands, or its value if that is constant.
Expr make_call(Function function, Type type, Arguments arguments, Collation collation = Collation::binary,
               Encoding encoding = Encoding::utf8) {
  const bool sees_bytes =
      reads_bytes(function) && (function == Function::cast_blob || !std::ranges::all_of(arguments, is_numeric));
  ExprNode node{.kind = Expr::Kind::call,
                .type = type,
                .function = function,
                .collation = collation,
                .encoding = sees_bytes ? encoding : Encoding::utf8,
                .arguments = std::move(arguments)};
  precompute(node);
  Expr call(std::move(node));
  if (!are_literals(call.arguments())) return call;
  try {
    return Expr::literal(evaluate_scalar(call));
  } catch (const Error& error) {
    // No row may ever reach it, so it fails when one does.
    if (error.kind() == ErrorKind::overflow || error.kind() == ErrorKind::query) return call;
    throw;
  }
}

/// Whether an integer expression is only ever 0, 1 or NULL.
bool is_boolean(const Expr& expr) {
  return expr.is_call() && expr.function() >= Function::equal && expr.function() <= Function::truth;
}

Expr make_connective(Function function, const Arguments& arguments, Encoding encoding) {
  const bool decisive = function == Function::logical_or;
  Arguments terms;
  for (const Expr& argument : arguments) {
    const Expr term = as_condition(argument, encoding);
    if (term.is_call(function)) {
      terms.append_range(term.arguments());
    } else if (!term.is_literal() || term.is_null()) {
      terms.push_back(term);
    } else if (is_true(term.value().datum()) == decisive) {
      return Expr::integer(decisive ? 1 : 0);
    }
  }
  if (terms.empty()) return Expr::integer(decisive ? 0 : 1);
  if (terms.size() == 1) return Expr::call(Function::truth, std::move(terms));
  return make_call(function, Type::integer, std::move(terms));
}

std::optional<Function> negation_of(Function function) {
  using enum Function;
  constexpr std::pair<Function, Function> opposites[] = {
      {equal, not_equal}, {less, greater_equal}, {greater, less_equal}, {is, is_not}, {is_null, is_not_null}};
  for (const auto& [one, other] : opposites) {
    if (function == one || function == other) return function == one ? other : one;
  }
  return std::nullopt;
}

Expr make_not(const Expr& operand, Encoding encoding) {
  if (operand.is_call()) {
    Arguments inner(operand.arguments().begin(), operand.arguments().end());
    if (operand.function() == Function::logical_not) return Expr::call(Function::truth, std::move(inner));
    if (const auto opposite = negation_of(operand.function())) {
      return Expr::call(*opposite, std::move(inner), operand.collation());
    }
  }
  return make_call(Function::logical_not, Type::integer, {as_condition(operand, encoding)});
}

Expr make_case(const Arguments& arguments, Encoding encoding) {
  Arguments conditions;
  Arguments results;
  Expr otherwise = arguments.size() % 2 == 1 ? arguments.back() : Expr();
  for (std::size_t i = 0; i + 1 < arguments.size(); i += 2) {
    const Expr condition = as_condition(arguments[i], encoding);
    if (!condition.is_literal()) {
      conditions.push_back(condition);
      results.push_back(arguments[i + 1]);
    } else if (is_true(condition.value().datum())) {
      otherwise = arguments[i + 1];
      break;
    }
  }
  if (conditions.empty()) return otherwise;
  results.push_back(otherwise);
  const Type type = common_type(results);
  Arguments branches;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (i < conditions.size()) branches.push_back(conditions[i]);
    branches.push_back(convert(results[i], type));
  }
  return make_call(Function::case_when, type, std::move(branches));
}

Expr make_coalesce(const Arguments& arguments) {
  Arguments reachable;
  for (const Expr& argument : arguments) {
    if (argument.is_null()) continue;
    reachable.push_back(argument);
    if (argument.is_literal()) break;
  }
  if (reachable.size() < 2) return reachable.empty() ? Expr() : reachable[0];
  const Type type = common_type(reachable);
  for (Expr& argument : reachable) argument = convert(argument, type);
  return make_call(Function::coalesce, type, std::move(reachable));
}

Expr make_comparison(Function function, Expr left, Expr right, Collation collation) {
  if (left.is_literal() && !right.is_literal()) {
    std::swap(left, right);
    function = mirrored(function);
  }
  if (right.is_null()) {
    return Expr::call(function == Function::is ? Function::is_null : Function::is_not_null, {left});
  }
  // A literal takes the other side's type where that is exact, so that the typed kernels apply.
  if (right.is_literal() && is_numeric(left) && is_numeric(right)) {
    const Datum literal = right.value().datum();
    const Value twin =
        left.type() == Type::real ? Value::of_real(to_real(literal)) : Value::of_integer(to_integer(literal));
    if (compare(literal, twin.datum()) == 0) right = Expr::literal(twin);
  }
  if (is_numeric(left) || is_numeric(right)) collation = Collation::binary;
  return make_call(function, Type::integer, {std::move(left), std::move(right)}, collation);
}

/// Whether the function gives back its one argument.
bool changes_nothing(Function function, const Expr& argument) {
  switch (function) {
    case Function::cast_integer:
      return argument.type() == Type::integer;
    case Function::cast_real:
      return argument.type() == Type::real;
    case Function::cast_text:
    case Function::text_affinity:
      return argument.type() == Type::text;
    case Function::cast_numeric:
    case Function::numeric_affinity:
      return is_numeric(argument) || argument.is_call(Function::cast_numeric) ||
             (argument.is_call() && traits_of(argument.function()).result == Result::arithmetic);
    case Function::truth:
      return is_boolean(argument);
    default:
      return false;
  }
}

}  // namespace

Expr Expr::call(Function function, std::vector<Expr> arguments, Collation collation, Encoding encoding) {
  using enum Function;
  if (!accepts(function, arguments.size())) {
    throw Error(ErrorKind::bad_sql, std::format("wrong number of arguments to function {}()", name_of(function)));
  }
  if (function == to_mixed) return convert(arguments[0], Type::mixed);
  if (!uses_collation(function)) collation = Collation::binary;
  if ((function >= less && function <= greater_equal) || function == min || function == max) {
    collation = ordering_of(collation, encoding);
  }
  for (Expr& argument : arguments) argument = narrowest(argument);
  if (is_strict(function) && std::any_of(arguments.begin(), arguments.end(), std::mem_fn(&Expr::is_null))) return {};
  if (arguments.size() == 1 && changes_nothing(function, arguments[0])) return arguments[0];

  if (function == negate) return call(subtract, {integer(0), arguments[0]}, collation, encoding);
  if (function == logical_and || function == logical_or) return make_connective(function, arguments, encoding);
  if (function == logical_not) return make_not(arguments[0], encoding);
  if (function == case_when) return make_case(arguments, encoding);
  if (function == coalesce) return make_coalesce(arguments);
  if (function == in_list && arguments.size() == 1) return integer(0);
  if (function == in_list && arguments.size() == 2) return call(equal, std::move(arguments), collation);
  if (is_comparison(function)) return make_comparison(function, arguments[0], arguments[1], collation);

  const Type type = result_type_of(function, arguments);
  if (type == Type::real && function >= add && function <= divide) {
    for (Expr& argument : arguments) argument = cast(argument, Affinity::real, encoding);
  }
  // A small whole divisor is the same as a real, which gives the typed kernel its two reals.
  if (function == remainder && arguments[0].type() == Type::real && is_small_integer(arguments[1])) {
    arguments[1] = cast(arguments[1], Affinity::real);
  }
  return make_call(function, type, std::move(arguments), collation, encoding);
}

}  // namespace reweave::engine
