#include <format>
#include <utility>

#include "engine/data/collation.h"
#include "engine/sql/limits.h"
#include "engine/sql/syntax/parser.h"

namespace reweave::engine::syntax {

std::vector<FromItem> Parser::from_items() {
  const DepthGuard guard(depth_, tokens_.offset());
  std::vector<FromItem> items;
  FromItem item;
  do {
    source(item);
    join_constraint(item, items.empty());
    auto* nested = std::get_if<std::vector<FromItem>>(&item.source);
    if (nested != nullptr && items.empty() && !item.alias) {
      items = std::move(*nested);
    } else {
      items.push_back(std::move(item));
    }
    if (items.size() > max_join_tables) refuse_size(items.back().offset, max_join_tables, "tables in a join");
    item = {};
  } while (join_operator(item));
  return items;
}

bool Parser::join_operator(FromItem& item) {
  if (tokens_.accept(",") || tokens_.accept("JOIN")) return true;
  if (!tokens_.at_join_keyword()) return false;

  // SQLite takes these words in any order.
  const std::size_t offset = tokens_.offset();
  bool left = false;
  bool right = false;
  bool outer = false;
  bool inner = false;
  while (tokens_.at_join_keyword()) {
    const Token& word = tokens_.take();
    left |= word.is("LEFT") || word.is("FULL");
    right |= word.is("RIGHT") || word.is("FULL");
    outer |= word.is("OUTER");
    inner |= word.is("INNER") || word.is("CROSS");
    item.natural |= word.is("NATURAL");
  }
  if (!tokens_.at("JOIN")) tokens_.fail("JOIN");
  if ((left || right) ? inner : outer) reject(offset, "unknown join type: {}", tokens_.text_since(offset));
  tokens_.take();
  if (left) item.join = JoinType::left;
  if (right) item.join = left ? JoinType::full : JoinType::right;
  return true;
}

void Parser::source(FromItem& item) {
  item.offset = tokens_.offset();
  if (tokens_.at("(") && tokens_.at_select(1)) {
    item.source = parenthesised_select();
  } else if (tokens_.accept("(")) {
    std::vector<FromItem> nested = from_items();
    tokens_.expect(")");
    if (nested.size() == 1) {
      item.source = std::move(nested.front().source);
      item.alias = std::move(nested.front().alias);
    } else {
      item.source = std::move(nested);
    }
  } else {
    item.source = table_name();
  }
  if (std::optional<Name> name = alias()) item.alias = std::move(name);

  // Neither changes the answer, and the planner makes its own choice.
  if (tokens_.accept("INDEXED", "BY")) {
    tokens_.expect_name("an index name");
  } else {
    tokens_.accept("NOT", "INDEXED");
  }
}

void Parser::join_constraint(FromItem& item, bool is_first) {
  if (!tokens_.at("ON") && !tokens_.at("USING")) return;
  if (is_first) reject(tokens_.offset(), "{} needs a JOIN before it", tokens_.peek().text);
  if (item.natural) reject(tokens_.offset(), "a NATURAL join may not have an ON or USING clause");
  if (tokens_.take().is("ON")) {
    item.on = expression();
  } else {
    item.using_columns = column_names();
  }
}

TableName Parser::table_name() {
  const auto schema = tokens_.peek(1).is(".") ? std::optional(schema_name()) : std::nullopt;
  TableName table{tokens_.expect_name("a table name"), schema};
  if (tokens_.at("(")) refuse(table.name.offset, std::format("the table-valued function {}", table.name.text));
  return table;
}

SchemaName Parser::schema_name() {
  const Name schema = tokens_.expect_name("a database name");
  if (same_name(schema.text, "dbo")) reject(schema.offset, "the schema dbo is T-SQL; write the table's name alone");
  const std::optional<SchemaName> known = schema_named(schema.text);
  if (!known) reject(schema.offset, "no such database: {}", schema.text);
  tokens_.expect(".");
  return *known;
}

}  // namespace reweave::engine::syntax
