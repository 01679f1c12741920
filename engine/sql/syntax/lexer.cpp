#include "engine/sql/syntax/lexer.h"

#include <algorithm>

#include "engine/data/collation.h"

namespace reweave::engine::syntax {
namespace {

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_hex_digit(char c) { return is_digit(c) || (fold_case(c) >= 'a' && fold_case(c) <= 'f'); }
bool starts_word(char c) { return (fold_case(c) >= 'a' && fold_case(c) <= 'z') || c == '_' || fold_case(c) >= 0x80; }
bool continues_word(char c) { return starts_word(c) || is_digit(c) || c == '$'; }

}  // namespace

bool Token::is(std::string_view spelling) const { return text.size() == spelling.size() && same_name(text, spelling); }

std::string Token::unquoted() const {
  if (kind != TokenKind::string && kind != TokenKind::quoted_name) return std::string(text);
  std::string content;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    content += text[i];
    if (text[i] == text.back()) ++i;  // A doubled quote.
  }
  return content;
}

Token Lexer::next() {
  skip_blanks();
  const std::size_t start = position_;
  const TokenKind kind = start == sql_.size() ? TokenKind::end : scan();
  return {kind, sql_.substr(start, position_ - start), start};
}

bool Lexer::skip(std::string_view prefix) {
  if (!sql_.substr(position_).starts_with(prefix)) return false;
  position_ += prefix.size();
  return true;
}

void Lexer::skip_while(bool (*belongs)(char)) {
  while (belongs(at(0))) ++position_;
}

void Lexer::skip_past(std::string_view closer) {
  const std::size_t found = sql_.find(closer, position_);
  position_ = found == std::string_view::npos ? sql_.size() : found + closer.size();
}

void Lexer::skip_blanks() {
  while (true) {
    skip_while(is_space);
    if (skip("--")) {
      skip_past("\n");
    } else if (skip("/*")) {
      skip_past("*/");
    } else if (!skip(byte_order_mark)) {
      return;
    }
  }
}

TokenKind Lexer::scan() {
  const char first = at(0);
  if (first == '\'') return scan_quoted(TokenKind::string);
  if (first == '"' || first == '`' || first == '[') return scan_quoted(TokenKind::quoted_name);
  if (fold_case(first) == 'x' && at(1) == '\'') return scan_blob();
  if (is_digit(first) || (first == '.' && is_digit(at(1)))) return scan_number();
  const bool is_parameter = first == '?' || ((first == ':' || first == '@' || first == '$') && continues_word(at(1)));
  if (!is_parameter && !starts_word(first)) return scan_symbol();
  ++position_;
  skip_while(continues_word);
  return is_parameter ? TokenKind::parameter : TokenKind::word;
}

TokenKind Lexer::scan_quoted(TokenKind kind) {
  const std::size_t start = position_;
  const char closer = at(0) == '[' ? ']' : at(0);
  do {
    position_ = sql_.find(closer, position_ + 1);
    if (position_ == std::string_view::npos) {
      position_ = sql_.size();
      return TokenKind::unterminated;
    }
    ++position_;
  } while (closer != ']' && at(0) == closer);
  // SQLite would take a zero byte for the end of the text.
  return sql_.substr(start, position_ - start).contains('\0') ? TokenKind::invalid : kind;
}

TokenKind Lexer::scan_blob() {
  const std::size_t first_digit = position_ + 2;
  ++position_;
  if (scan_quoted(TokenKind::blob) == TokenKind::unterminated) return TokenKind::unterminated;
  const std::string_view digits = sql_.substr(first_digit, position_ - first_digit - 1);
  const bool well_formed = digits.size() % 2 == 0 && std::all_of(digits.begin(), digits.end(), is_hex_digit);
  return well_formed ? TokenKind::blob : TokenKind::invalid;
}

TokenKind Lexer::scan_number() {
  if (at(0) == '0' && fold_case(at(1)) == 'x' && is_hex_digit(at(2))) {
    position_ += 2;
    skip_while(is_hex_digit);
    return TokenKind::integer;
  }
  const TokenKind kind = scan_decimal();
  if (!continues_word(at(0))) return kind;
  skip_while(continues_word);
  return TokenKind::invalid;
}

TokenKind Lexer::scan_decimal() {
  TokenKind kind = TokenKind::integer;
  skip_while(is_digit);
  if (skip(".")) {
    kind = TokenKind::real;
    skip_while(is_digit);
  }
  if (fold_case(at(0)) == 'e' && is_digit(at(at(1) == '+' || at(1) == '-' ? 2 : 1))) {
    kind = TokenKind::real;
    position_ += 2;
    skip_while(is_digit);
  }
  return kind;
}

TokenKind Lexer::scan_symbol() {
  for (const std::string_view symbol : {"->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>", "::"}) {
    if (skip(symbol)) return TokenKind::symbol;
  }
  constexpr std::string_view single_symbols = "(),.;+-*/%<>=&|~";
  return single_symbols.contains(sql_[position_++]) ? TokenKind::symbol : TokenKind::invalid;
}

}  // namespace reweave::engine::syntax
