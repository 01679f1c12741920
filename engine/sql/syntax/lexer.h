#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace reweave::engine::syntax {

/// As in SQLite, it counts as a space.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

enum class TokenKind {
  word,         ///< A keyword or a bare name.
  quoted_name,  ///< In double quotes, backticks or brackets.
  string,
  blob,
  integer,
  real,
  parameter,
  symbol,
  unterminated,  ///< From an opening quote to the end of the text.
  invalid,
  end,
};

struct Token {
  TokenKind kind = TokenKind::end;
  /// As written, with any quotes.
  std::string_view text;
  std::size_t offset = 0;

  /// Whether this is the given keyword, in any letter case, or symbol.
  bool is(std::string_view spelling) const;

  /// The name or string that this token stands for.
  std::string unquoted() const;
};

/// Cuts SQL into tokens as SQLite does, passing over spaces, comments and byte-order marks. It never fails.
class Lexer {
 public:
  /// `sql` must outlive the tokens.
  explicit Lexer(std::string_view sql) : sql_(sql) {}

  /// The next token, and `end` ever after the last.
  Token next();

 private:
  char at(std::size_t ahead) const { return position_ + ahead < sql_.size() ? sql_[position_ + ahead] : '\0'; }
  bool skip(std::string_view prefix);
  void skip_while(bool (*belongs)(char));
  void skip_past(std::string_view closer);
  void skip_blanks();

  TokenKind scan();
  TokenKind scan_quoted(TokenKind kind);
  TokenKind scan_blob();
  TokenKind scan_number();
  TokenKind scan_decimal();
  TokenKind scan_symbol();

  std::string_view sql_;
  std::size_t position_ = 0;
};

}  // namespace reweave::engine::syntax
