#include <boost/algorithm/hex.hpp>
#include <format>
#include <utility>

#include "engine/sql/refusal.h"
#include "engine/sql/syntax/parser.h"

namespace reweave::engine::syntax {

Expression Parser::term() {
  const Token& token = tokens_.peek();
  if (token.is("(")) return parenthesised();
  if (token.is("CASE")) return case_expression();
  if (token.is("CAST")) return cast();
  if (tokens_.accept("EXISTS")) {
    return {.form = Subquery{Subquery::Use::exists, parenthesised_select()}, .offset = token.offset};
  }
  if (token.is("CURRENT_DATE") || token.is("CURRENT_TIME") || token.is("CURRENT_TIMESTAMP")) {
    refuse(token.offset, std::format("{}, whose value no replay could repeat,", token.text));
  }
  if (token.kind == TokenKind::parameter) refuse(token.offset, std::format("the parameter {}", token.text));
  if (!tokens_.at_name() || (token.kind == TokenKind::string && !tokens_.peek(1).is("."))) return literal();
  return tokens_.peek(1).is("(") && !tokens_.at_join_keyword() ? call() : column_name();
}

Expression Parser::literal() {
  const Token& token = tokens_.peek();
  Literal literal;
  if (token.kind == TokenKind::integer) {
    literal = {Literal::Kind::integer, std::string(token.text)};
  } else if (token.kind == TokenKind::real) {
    literal = {Literal::Kind::real, std::string(token.text)};
  } else if (token.kind == TokenKind::string) {
    literal = {Literal::Kind::text, token.unquoted()};
  } else if (token.kind == TokenKind::blob) {
    literal = {Literal::Kind::blob, boost::algorithm::unhex(std::string(token.text.substr(2, token.text.size() - 3)))};
  } else if (!token.is("NULL")) {
    tokens_.fail("an expression");
  }
  tokens_.take();
  return {.form = std::move(literal), .offset = token.offset};
}

Expression Parser::column_name() {
  const Token& first = tokens_.peek();
  ColumnName name;
  if (tokens_.peek(1).is(".") && tokens_.peek(3).is(".")) name.schema = schema_name();
  name.column = tokens_.expect_name("a column name").text;
  if (tokens_.accept(".")) {
    name.table = std::exchange(name.column, tokens_.expect_name("a column name").text);
  } else if (first.kind == TokenKind::word) {
    name.quoting = ColumnName::Quoting::bare;
  } else if (first.text.starts_with('"')) {
    name.quoting = ColumnName::Quoting::double_quotes;
  }
  return {.form = std::move(name), .offset = first.offset};
}

Expression Parser::parenthesised() {
  const std::size_t offset = tokens_.offset();
  if (tokens_.at_select(1)) return {.form = Subquery{Subquery::Use::scalar, parenthesised_select()}, .offset = offset};
  tokens_.take();
  Expression inner = expression();
  if (tokens_.at(",")) wrap(inner, Operator::row, offset);
  while (tokens_.accept(",")) add_operand(inner, expression());
  tokens_.expect(")");
  return inner;
}

Expression Parser::case_expression() {
  const std::size_t offset = tokens_.take().offset;
  const bool has_base = !tokens_.at("WHEN");
  Expression result{.form = Case{has_base}, .offset = offset};
  if (has_base) add_operand(result, expression());
  do {
    for (const std::string_view keyword : {"WHEN", "THEN"}) {
      tokens_.expect(keyword);
      add_operand(result, expression());
    }
  } while (tokens_.at("WHEN"));
  add_operand(result, tokens_.accept("ELSE") ? expression() : Expression{.offset = offset});
  tokens_.expect("END");
  return result;
}

Expression Parser::cast() {
  const std::size_t offset = tokens_.take().offset;
  tokens_.expect("(");
  Expression result = expression();
  tokens_.expect("AS");
  std::string type_name;
  while (tokens_.at_name()) type_name += tokens_.take().unquoted() + ' ';
  // SQLite ignores a length or a precision.
  if (!type_name.empty() && tokens_.accept("(")) {
    do {
      if (!tokens_.accept("+")) tokens_.accept("-");
      if (tokens_.peek().kind != TokenKind::integer && tokens_.peek().kind != TokenKind::real) tokens_.fail("a number");
      tokens_.take();
    } while (tokens_.accept(","));
    tokens_.expect(")");
  }
  tokens_.expect(")");
  wrap(result, Cast{std::move(type_name)}, offset);
  return result;
}

Expression Parser::call() {
  const Token& name = tokens_.take();
  Expression result{.form = Call{.name = name.unquoted()}, .offset = name.offset};
  auto& call = std::get<Call>(result.form);
  tokens_.expect("(");
  if (!tokens_.accept("*")) {
    call.distinct = tokens_.accept("DISTINCT");
    if (!call.distinct) tokens_.accept("ALL");
    if (!tokens_.at(")")) {
      for (Expression& argument : expression_list()) add_operand(result, std::move(argument));
    }
  }
  if (tokens_.at("ORDER", "BY")) refuse(tokens_.offset(), "ORDER BY within an aggregate");
  tokens_.expect(")");
  call.has_filter = tokens_.accept("FILTER", "(");
  if (call.has_filter) {
    tokens_.expect("WHERE");
    add_operand(result, expression());
    tokens_.expect(")");
  }
  call.over = over();
  return result;
}

}  // namespace reweave::engine::syntax
