#include <algorithm>
#include <format>
#include <utility>

#include "engine/sql/limits.h"
#include "engine/sql/syntax/parser.h"
#include "engine/sql/version_rules.h"

namespace reweave::engine::syntax {
namespace {

struct OperatorSpelling {
  std::string_view spelling;
  Operator meaning;
  Precedence precedence;
};

constexpr OperatorSpelling prefix_operators[] = {
    {"NOT", Operator::logical_not, Precedence::negation},
    {"-", Operator::negate, Precedence::prefix},
    {"+", Operator::unary_plus, Precedence::prefix},
    {"~", Operator::bit_not, Precedence::prefix},
};

constexpr OperatorSpelling infix_operators[] = {
    {"OR", Operator::logical_or, Precedence::disjunction},
    {"AND", Operator::logical_and, Precedence::conjunction},
    {"=", Operator::equal, Precedence::equality},
    {"==", Operator::equal, Precedence::equality},
    {"<>", Operator::not_equal, Precedence::equality},
    {"!=", Operator::not_equal, Precedence::equality},
    {"<", Operator::less, Precedence::comparison},
    {"<=", Operator::less_equal, Precedence::comparison},
    {">", Operator::greater, Precedence::comparison},
    {">=", Operator::greater_equal, Precedence::comparison},
    {"&", Operator::bit_and, Precedence::bitwise},
    {"|", Operator::bit_or, Precedence::bitwise},
    {"<<", Operator::shift_left, Precedence::bitwise},
    {">>", Operator::shift_right, Precedence::bitwise},
    {"+", Operator::add, Precedence::sum},
    {"-", Operator::subtract, Precedence::sum},
    {"*", Operator::multiply, Precedence::product},
    {"/", Operator::divide, Precedence::product},
    {"%", Operator::remainder, Precedence::product},
    {"||", Operator::concat, Precedence::concatenation},
};

constexpr Precedence tighter_than(Precedence precedence) { return Precedence{static_cast<int>(precedence) + 1}; }

/// `x IN t` is short for `x IN (SELECT * FROM t)`.
std::shared_ptr<const Select> select_all_from(TableName table) {
  auto select = std::make_shared<Select>();
  select->offset = table.name.offset;
  auto& body = std::get<SimpleSelect>(select->arms.emplace_back().body);
  body.columns.emplace_back(Star{.offset = select->offset});
  body.from.push_back({.source = std::move(table), .offset = select->offset});
  return select;
}

bool is_literal_zero(const Expression& expression) {
  const auto* literal = expression.as<Literal>();
  return literal != nullptr && (literal->kind == Literal::Kind::integer || literal->kind == Literal::Kind::truth) &&
         literal->content.find_first_not_of("0xX") == std::string::npos;
}

/// Whether SQLite drops `operand` unread where its value cannot matter. An aggregate in it then makes no group.
bool can_be_dropped(const Expression& operand) {
  return !operand.holds<Call>() || !linked_version_rules().dead_operand_keeps_calls;
}

}  // namespace

void Parser::wrap(Expression& operand, Expression::Form form, std::size_t offset) {
  Expression parent{.form = std::move(form), .offset = offset};
  add_operand(parent, std::move(operand));
  operand = std::move(parent);
}

void Parser::add_operand(Expression& parent, Expression operand) {
  parent.height = std::max(parent.height, operand.height + 1);
  DepthGuard::check(parent.height, parent.offset);
  parent.operands.push_back(std::move(operand));
}

Expression Parser::expression(Precedence loosest) {
  const DepthGuard guard(depth_, tokens_.offset());
  Expression left = prefixed();
  while (extend(left, loosest)) {
  }
  return left;
}

std::vector<Expression> Parser::expression_list() {
  std::vector<Expression> list;
  do {
    list.push_back(expression());
  } while (tokens_.accept(","));
  return list;
}

Expression Parser::prefixed() {
  for (const auto& [spelling, meaning, precedence] : prefix_operators) {
    if (!tokens_.at(spelling)) continue;
    const std::size_t offset = tokens_.take().offset;
    Expression result = expression(precedence);
    wrap(result, meaning, offset);
    return result;
  }
  return term();
}

/// Applies the next operator to `left`, unless there is none or it binds more loosely than `loosest`.
bool Parser::extend(Expression& left, Precedence loosest) {
  const std::size_t offset = tokens_.offset();
  for (const auto& [spelling, meaning, precedence] : infix_operators) {
    if (precedence < loosest || !tokens_.accept(spelling)) continue;
    const bool continues_chain = precedence <= Precedence::conjunction && left.is(meaning);
    if (!continues_chain) wrap(left, meaning, offset);
    add_operand(left, expression(tighter_than(precedence)));
    if (meaning == Operator::logical_and &&
        (is_literal_zero(left.operands.front()) || is_literal_zero(left.operands.back())) && can_be_dropped(left)) {
      left = {.form = Literal{Literal::Kind::integer, "0"}, .offset = offset};
    }
    return true;
  }
  if (loosest <= Precedence::collation && tokens_.accept("COLLATE")) {
    wrap(left, Collate{tokens_.expect_name("a collation")}, offset);
    return true;
  }
  if (tokens_.at("->") || tokens_.at("->>")) refuse(offset, std::format("the JSON operator {}", tokens_.peek().text));
  return loosest <= Precedence::equality && extend_by_predicate(left);
}

bool Parser::extend_by_predicate(Expression& left) {
  const std::size_t offset = tokens_.offset();
  if (tokens_.at("IS")) {
    is_predicate(left);
    return true;
  }
  const bool has_not = tokens_.accept("NOT");
  if (tokens_.at("IN", "(") && tokens_.peek(2).is(")")) {
    tokens_.take();
    tokens_.accept("(", ")");
    Expression outcome{.form = Literal{Literal::Kind::truth, has_not ? "1" : "0"}, .offset = offset};
    if (!can_be_dropped(left)) {
      wrap(outcome, has_not ? Operator::logical_or : Operator::logical_and, offset);
      add_operand(outcome, std::move(left));
    }
    left = std::move(outcome);
    return true;
  }
  const bool negated = has_not || tokens_.at("NOTNULL");
  if (has_not ? tokens_.accept("NULL") : tokens_.accept("ISNULL") || tokens_.accept("NOTNULL")) {
    wrap(left, Operator::is, offset);
    add_operand(left, {.form = Literal{}, .offset = offset});
  } else if (tokens_.at("IN")) {
    in_predicate(left);
  } else if (tokens_.at("BETWEEN")) {
    between_predicate(left);
  } else if (tokens_.at("LIKE") || tokens_.at("GLOB") || tokens_.at("REGEXP") || tokens_.at("MATCH")) {
    pattern_predicate(left);
  } else if (has_not) {
    tokens_.fail("IN, BETWEEN, LIKE, GLOB or NULL");
  } else {
    return false;
  }
  if (negated) wrap(left, Operator::logical_not, offset);
  return true;
}

void Parser::is_predicate(Expression& left) {
  const std::size_t offset = tokens_.take().offset;
  const bool has_not = tokens_.accept("NOT");
  const bool negated = has_not != tokens_.accept("DISTINCT", "FROM");
  wrap(left, Operator::is, offset);
  add_operand(left, expression(Precedence::comparison));
  if (negated) wrap(left, Operator::logical_not, offset);
}

void Parser::in_predicate(Expression& left) {
  const std::size_t offset = tokens_.take().offset;
  if (!tokens_.at("(")) {
    if (!tokens_.at_name()) tokens_.fail("a list in parentheses");
    wrap(left, Subquery{Subquery::Use::in, select_all_from(table_name())}, offset);
  } else if (tokens_.at_select(1)) {
    wrap(left, Subquery{Subquery::Use::in, parenthesised_select()}, offset);
  } else {
    tokens_.take();
    std::vector<Expression> list = expression_list();
    tokens_.expect(")");
    const auto* subquery = list.size() == 1 ? list.front().as<Subquery>() : nullptr;
    if (subquery != nullptr && subquery->use == Subquery::Use::scalar && linked_version_rules().in_unwraps_a_subquery) {
      return wrap(left, Subquery{Subquery::Use::in, subquery->select}, offset);
    }
    wrap(left, Operator::in_list, offset);
    for (Expression& item : list) add_operand(left, std::move(item));
  }
}

void Parser::between_predicate(Expression& left) {
  wrap(left, Operator::between, tokens_.take().offset);
  add_operand(left, expression(Precedence::negation));
  tokens_.expect("AND");
  add_operand(left, expression(Precedence::comparison));
}

/// `x LIKE p ESCAPE e` means `like(p, x, e)`.
void Parser::pattern_predicate(Expression& left) {
  const Token& word = tokens_.take();
  wrap(left, Call{.name = std::string(word.text)}, word.offset);
  add_operand(left, expression(Precedence::comparison));
  std::swap(left.operands[0], left.operands[1]);
  if (tokens_.accept("ESCAPE")) add_operand(left, expression(Precedence::comparison));
}

}  // namespace reweave::engine::syntax
