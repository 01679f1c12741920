#include "props/oracle/latitude/detours.h"

#include <fmt/format.h>

#include <optional>

#include "props/oracle/text/outline.h"

namespace reweave::props {
namespace {

struct Detour {
  Tokens around;
  std::string text;
};

/// The same value, which SQLite cannot take for a constant.
std::string as_variable(std::string_view expression) { return fmt::format("iif(random() IS NULL, 0, {})", expression); }

/// A detour that repeats a piece rewrites only one copy, so that nesting cannot make the text grow exponentially.
class Detours {
 public:
  explicit Detours(Tokens query) : has_right_join_(has_word(query, {"right", "full"})) {}

  std::string rewrite(Tokens tokens) const {
    if (tokens.empty()) return "";
    std::string text;
    const char* copied = text_of(tokens).begin();
    for (std::size_t i = 0; i < tokens.size();) {
      std::optional<Detour> detour = avoid_constant_condition(tokens, i);
      if (!detour) detour = avoid_row_in_subquery(tokens, i);
      if (!detour) detour = avoid_constant_list(tokens, i);
      if (!detour) detour = avoid_null_test(tokens, i);
      if (detour) {
        text.append(copied, tokens[i].text.begin()).append(detour->text);
        copied = text_of(detour->around).end();
      }
      i += detour ? detour->around.size() : 1;
    }
    return text.append(copied, text_of(tokens).end());
  }

 private:
  /// SQLite tests a constant part of an ON before any loop, and so loses the rows that a later RIGHT JOIN keeps.
  std::optional<Detour> avoid_constant_condition(Tokens tokens, std::size_t position) const {
    if (!has_right_join_ || !tokens[position].is("on")) return std::nullopt;
    const Tokens rest = tokens.subspan(position + 1);
    const Tokens condition =
        rest.first(find_keyword(rest, {",", ")", "join", "natural", "inner", "cross", "left", "right", "full", "where",
                                       "group", "having", "window", "order", "limit", "union", "intersect", "except"}));
    return Detour{tokens.subspan(position, 1 + condition.size()), "ON " + as_variable(rewrite(condition))};
  }

  /// SQLite gives a row no affinity before IN if it holds a NULL, though it does before `=`.
  std::optional<Detour> avoid_row_in_subquery(Tokens tokens, std::size_t position) const {
    const bool is_arguments_or_list = position > 0 && (tokens[position - 1].is_name() || tokens[position - 1].is("in"));
    if (!tokens[position].is("(") || is_arguments_or_list || opens_subquery(tokens, position)) return std::nullopt;
    const Tokens row = inside(tokens, position);
    const std::size_t after_row = position + tokens[position].extent;
    const bool negated = after_row < tokens.size() && tokens[after_row].is("not");
    const std::size_t list = after_row + (negated ? 2 : 1);
    if (list >= tokens.size() || !tokens[list - 1].is("in") || !opens_subquery(tokens, list)) return std::nullopt;
    std::vector<std::string> columns;
    for (std::size_t i = 0; i < split(row).size(); ++i) columns.push_back(fmt::format("reweave_c{}", i));
    if (columns.size() < 2) return std::nullopt;
    // An unknown match, as 0.5, ranks between false and true.
    const std::string by_comparing = fmt::format(
        "WITH reweave_list({0}) AS ({1}) SELECT nullif(ifnull(max(ifnull(({2}) = ({0}), 0.5)), 0), 0.5) FROM "
        "reweave_list",
        fmt::join(columns, ", "), text_of(inside(tokens, list)), text_of(row));
    return Detour{tokens.subspan(position, list + tokens[list].extent - position),
                  fmt::format("({0}iif(({1}) = ({1}), ({2}) IN ({3}), ({4})))", negated ? "NOT " : "", text_of(row),
                              rewrite(row), rewrite(inside(tokens, list)), by_comparing)};
  }

  /// SQLite converts a group's value in place to look it up among three or more constants, but not to compare it.
  std::optional<Detour> avoid_constant_list(Tokens tokens, std::size_t position) const {
    const bool is_list = position > 0 && tokens[position - 1].is("in") && tokens[position].is("(");
    if (!is_list || opens_subquery(tokens, position)) return std::nullopt;
    const std::vector<Tokens> items = split(inside(tokens, position));
    if (items.size() < 3 || split(unwrapped(items[0])).size() > 1) return std::nullopt;
    return Detour{tokens.subspan(position, tokens[position].extent),
                  fmt::format("({}, {})", rewrite(inside(tokens, position)), as_variable(text_of(items[0])))};
  }

  /// SQLite turns IS NULL into the word FALSE if its operand seems never to be NULL. A window then makes it read an IS
  /// before that as IS FALSE.
  static std::optional<Detour> avoid_null_test(Tokens tokens, std::size_t position) {
    const bool follows_is = (position > 0 && tokens[position - 1].is("is")) ||
                            (position > 1 && tokens[position - 2].is("is") && tokens[position - 1].is("not"));
    if (!follows_is || !tokens[position].is("null")) return std::nullopt;
    return Detour{tokens.subspan(position, 1), "+NULL"};
  }

  bool has_right_join_;
};

}  // namespace

std::string with_detours(std::string_view sql) {
  const std::vector<Token> tokens = tokenize(sql);
  return Detours(tokens).rewrite(tokens);
}

}  // namespace reweave::props
