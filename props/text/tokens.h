#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::props {

struct Token {
  enum class Kind { word, quoted_name, number, literal, symbol };

  Kind kind = Kind::symbol;
  std::string_view text;   ///< Points into the SQL.
  std::string key;         ///< For comparing: a word or name in lower case and without quotes, else `text`.
  std::size_t extent = 1;  ///< For an opening parenthesis, the tokens up to and including its partner.

  /// Whether this is the keyword or symbol `lower`.
  bool is(std::string_view lower) const { return kind != Kind::quoted_name && key == lower; }
  bool is_any(std::initializer_list<std::string_view> lower) const;

  /// Whether it may name a column, table or function, as an expression's keywords cannot.
  bool is_name() const;
};

/// A run of tokens with balanced parentheses. "Outermost" tokens are those within none of them.
using Tokens = std::span<const Token>;

/// Splits any text as SQLite would, leaving out comments. `sql` must outlive the tokens.
std::vector<Token> tokenize(std::string_view sql);

/// The stretch of SQL that `tokens` cover.
std::string_view text_of(Tokens tokens);

/// `whole` with `part`, which lies within it, replaced.
std::string replaced(Tokens whole, Tokens part, std::string_view replacement);

struct Edit {
  Tokens at;
  std::string text;
};

/// `whole` with each edit made, but for those that lie within another.
std::string edited(Tokens whole, std::vector<Edit> edits);

/// The content of a quoted name or string.
std::string unquoted(std::string_view text);

/// The position of the first outermost token that is one of `keywords`, or `tokens.size()`.
std::size_t find_keyword(Tokens tokens, std::initializer_list<std::string_view> keywords);

/// Whether a token at any depth is one of `keywords`.
bool has_word(Tokens tokens, std::initializer_list<std::string_view> keywords);

/// The parts between outermost separators.
std::vector<Tokens> split(Tokens tokens, std::string_view separator = ",");

/// What is between the parenthesis at `position` and its partner.
Tokens inside(Tokens tokens, std::size_t position);

/// `tokens` without any parentheses that enclose all of them.
Tokens unwrapped(Tokens tokens);

/// Whether the two read alike, but for letter case, quoting and enclosing parentheses.
bool same_tokens(Tokens left, Tokens right);

}  // namespace reweave::props
