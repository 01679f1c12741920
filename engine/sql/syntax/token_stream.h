#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "engine/sql/syntax/lexer.h"
#include "engine/sql/syntax/tree.h"

namespace reweave::engine::syntax {

/// The parser's cursor. As in SQLite, a keyword is a name wherever that leaves no doubt.
class TokenStream {
 public:
  /// Throws `bad_sql` at the first thing that is no token. `sql` must outlive the stream.
  explicit TokenStream(std::string_view sql);

  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  std::size_t offset() const { return peek().offset; }

  bool at(std::string_view spelling) const { return peek().is(spelling); }
  bool at(std::string_view first, std::string_view second) const { return at(first) && peek(1).is(second); }

  /// Takes the keywords or symbols if they come next.
  bool accept(std::string_view spelling);
  bool accept(std::string_view first, std::string_view second);
  void expect(std::string_view spelling);

  /// Whether a name may come next. A string serves as one too.
  bool at_name(std::size_t ahead = 0) const;

  /// `what` is the kind of name, for the error if there is none.
  Name expect_name(std::string_view what);

  const std::vector<std::string>& names_read() const { return names_read_; }

  /// Whether the next token can be an alias that has no AS before it.
  bool at_bare_alias() const;
  bool at_join_keyword() const;
  bool at_window_clause() const { return at("WINDOW") && peek(2).is("AS"); }
  bool at_select(std::size_t ahead = 0) const;

  /// The text from `start` up to the next token, less trailing spaces.
  std::string_view text_since(std::size_t start) const;

  /// Reports that the next token is not what was `expected`.
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  std::string_view sql_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::vector<std::string> names_read_;
};

}  // namespace reweave::engine::syntax
