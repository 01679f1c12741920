#include "engine/sql/syntax/token_stream.h"

#include <algorithm>
#include <format>
#include <span>

#include "engine/sql/refusal.h"
#include "engine/sql/syntax/dialects.h"

namespace reweave::engine::syntax {
namespace {

// clang-format off
constexpr std::string_view reserved_words[] = {
    "ADD", "ALL", "ALTER", "AND", "AS", "AUTOINCREMENT", "BETWEEN", "CASE", "CHECK", "COLLATE", "COMMIT", "CONSTRAINT",
    "CREATE", "DEFAULT", "DEFERRABLE", "DELETE", "DISTINCT", "DROP", "ELSE", "ESCAPE", "EXCEPT", "EXISTS", "FOREIGN",
    "FROM", "GROUP", "HAVING", "IN", "INDEX", "INSERT", "INTERSECT", "INTO", "IS", "ISNULL", "JOIN", "LIMIT", "NOT",
    "NOTHING", "NOTNULL", "NULL", "ON", "OR", "ORDER", "PRIMARY", "REFERENCES", "RETURNING", "SELECT", "SET", "TABLE",
    "THEN", "TO", "TRANSACTION", "UNION", "UNIQUE", "UPDATE", "USING", "VALUES", "WHEN", "WHERE"};
// clang-format on

constexpr std::string_view join_words[] = {"CROSS", "FULL", "INNER", "LEFT", "NATURAL", "OUTER", "RIGHT"};

bool is_among(const Token& token, std::span<const std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return token.is(word); });
}

std::string describe(const Token& token) {
  constexpr std::size_t longest = 40;
  if (token.kind == TokenKind::end) return "the end of the query";
  if (token.text.contains('\0')) return "a zero byte (is the text UTF-16?)";
  return token.text.size() > longest ? "a long token" : std::format("\"{}\"", token.text);
}

}  // namespace

TokenStream::TokenStream(std::string_view sql) : sql_(sql) {
  Lexer lexer(sql);
  do {
    const Token& token = tokens_.emplace_back(lexer.next());
    if (token.kind == TokenKind::unterminated) reject(token.offset, "this quote is never closed");
    if (token.kind == TokenKind::invalid) reject(token.offset, "unrecognized token: {}", describe(token));
  } while (tokens_.back().kind != TokenKind::end);
}

const Token& TokenStream::peek(std::size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& TokenStream::take() {
  const Token& token = peek();
  if (token.kind != TokenKind::end) ++next_;
  return token;
}

bool TokenStream::accept(std::string_view spelling) {
  if (!at(spelling)) return false;
  ++next_;
  return true;
}

bool TokenStream::accept(std::string_view first, std::string_view second) {
  if (!at(first, second)) return false;
  next_ += 2;
  return true;
}

void TokenStream::expect(std::string_view spelling) {
  if (!accept(spelling)) fail(spelling.size() == 1 ? std::format("\"{}\"", spelling) : std::string(spelling));
}

bool TokenStream::at_name(std::size_t ahead) const {
  const Token& token = peek(ahead);
  if (token.kind == TokenKind::word) return !is_among(token, reserved_words);
  return token.kind == TokenKind::quoted_name || token.kind == TokenKind::string;
}

Name TokenStream::expect_name(std::string_view what) {
  if (!at_name()) fail(what);
  const Token& token = take();
  return {names_read_.emplace_back(token.unquoted()), token.offset};
}

bool TokenStream::at_bare_alias() const {
  return at_name() && !at_join_keyword() && !at_window_clause() && !at("INDEXED") && !at("OPTION", "(");
}

bool TokenStream::at_join_keyword() const { return is_among(peek(), join_words); }

bool TokenStream::at_select(std::size_t ahead) const {
  const Token& token = peek(ahead);
  return token.is("SELECT") || token.is("VALUES") || token.is("WITH");
}

std::string_view TokenStream::text_since(std::size_t start) const {
  const std::string_view text = sql_.substr(start, offset() - start);
  return text.substr(0, text.find_last_not_of(" \t\n\f\r") + 1);
}

void TokenStream::fail(std::string_view expected) const {
  // Pasted text often has these. To SQLite they are letters, so they glue words together.
  for (const Token& token : std::span(tokens_).first(next_ + 1)) {
    const std::size_t space = token.kind == TokenKind::word ? token.text.find("\xC2\xA0") : std::string_view::npos;
    if (space != std::string_view::npos) reject(token.offset + space, "this is a no-break space; write a plain one");
  }
  if (const auto habit = find_foreign_habit(tokens_, next_)) reject(habit->offset, "{}", habit->advice);
  reject(offset(), "expected {}, but found {}", expected, describe(peek()));
}

}  // namespace reweave::engine::syntax
