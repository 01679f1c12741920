#include "engine/sql/syntax/parse.h"

#include <format>

#include "engine/sql/limits.h"
#include "engine/sql/syntax/parser.h"

namespace reweave::engine::syntax {
namespace {

void refuse_other_statement(const Token& first) {
  for (const std::string_view statement :
       {"ALTER",   "ANALYZE", "ATTACH", "BEGIN",   "COMMIT",  "CREATE",  "DELETE",   "DETACH",    "DROP",   "END",
        "EXPLAIN", "INSERT",  "PRAGMA", "REINDEX", "RELEASE", "REPLACE", "ROLLBACK", "SAVEPOINT", "UPDATE", "VACUUM"}) {
    if (first.is(statement)) refuse(first.offset, std::format("only SELECT is run: {}", statement));
  }
}

}  // namespace

Query parse_query(std::string_view sql) {
  if (sql.size() > max_sql_bytes) refuse_size(0, max_sql_bytes, "bytes");
  return Parser(sql).query();
}

Query Parser::query() {
  refuse_other_statement(tokens_.peek());
  Query query{.select = select()};
  if (tokens_.accept("OPTION")) query.hints = hints();
  bool terminated = false;
  while (tokens_.accept(";")) terminated = true;
  if (tokens_.peek().kind != TokenKind::end) {
    if (terminated) refuse(tokens_.offset(), "more than one statement in a query");
    tokens_.fail("the end of the query");
  }
  query.names = tokens_.names_read();
  return query;
}

std::vector<Hint> Parser::hints() {
  std::vector<Hint> hints;
  tokens_.expect("(");
  do {
    hints.push_back(hint());
  } while (tokens_.accept(","));
  tokens_.expect(")");
  return hints;
}

Hint Parser::hint() {
  if (tokens_.peek().kind != TokenKind::word) tokens_.fail("a hint, such as MAXDOP 4");
  Hint hint{.name = {.offset = tokens_.offset()}};
  while (tokens_.peek().kind == TokenKind::word) {
    if (!hint.name.text.empty()) hint.name.text += ' ';
    hint.name.text += tokens_.take().text;
  }
  if (!tokens_.at(",") && !tokens_.at(")")) hint.number = expression();
  return hint;
}

}  // namespace reweave::engine::syntax
