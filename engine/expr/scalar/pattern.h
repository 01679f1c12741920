#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/expr/function.h"

namespace reweave::engine {

/// A compiled pattern of LIKE, which ignores the case of ASCII letters, or of GLOB, which does not.
/// A match takes at most the product of the two lengths.
class Pattern {
 public:
  /// Why SQLite would refuse it, if it would.
  static std::optional<std::string_view> fault_of(std::string_view pattern, std::optional<std::string_view> escape);

  /// Throws `query` for a fault.
  Pattern(Function function, std::string_view pattern, std::optional<std::string_view> escape = {});

  bool matches(std::string_view text) const;

  /// The same for many texts that lie end to end in `bytes`, each from its start up to the next.
  void mark_matches(const char* bytes, std::span<const std::uint32_t> starts, std::uint8_t* mask) const;

 private:
  /// Matches any run of characters, or else one that is within `ranges` or, if `negated`, outside them.
  struct Token {
    bool any_run = false;
    bool negated = false;
    std::vector<std::pair<char32_t, char32_t>> ranges;

    bool admits(char32_t character) const;
  };

  void parse_like(std::string_view pattern, std::optional<char32_t> escape);
  void parse_glob(std::string_view pattern);
  static Token parse_set(std::string_view& pattern);
  void add_character(char32_t character);
  void find_pieces();

  bool tokens_match(std::string_view text) const;
  bool pieces_match(std::string_view text) const;

  bool folds_case_;
  std::vector<Token> tokens_;
  /// For a LIKE pattern of ASCII characters and `%` alone: what lies between the `%`s, in lower case.
  std::vector<std::string> pieces_;
};

}  // namespace reweave::engine
