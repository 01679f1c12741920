#include "props/oracle/latitude/detours.h"

#include <algorithm>
#include <format>
#include <optional>
#include <set>

#include "props/oracle/rewrite.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

struct Detour {
  Tokens around;
  std::string text;
};

/// The same value, which SQLite cannot take for a constant.
std::string as_variable(std::string_view expression) { return std::format("iif(random() IS NULL, 0, {})", expression); }

/// The ORDER BY list of a compound, fit for a query that reads the compound as a table.
std::string order_from_outside(const Select& select) {
  // A star hides which position a name has.
  const bool has_star = std::ranges::any_of(select.cores, &Core::has_star);
  const std::optional<KeyedSelect> keyed = has_star ? std::nullopt : with_sort_keys(select, {});
  std::vector<std::string> terms;
  for (const auto& [expression, direction] : select.order_by) {
    const Tokens bare = without_collate(expression);
    std::string key =
        is_column(bare) ? replaced(expression, bare, unwrapped(bare).back().text) : std::string(text_of(expression));
    if (keyed) {
      const SortKey& by_position = keyed->keys[terms.size()];
      key = std::to_string(by_position.column + 1) + by_position.collate_clause();
    }
    terms.push_back(std::format("{} {}", key, text_of(direction)));
  }
  return std::format("{:n:}", terms);
}

/// Where the window calls begin that an ORDER BY may sort by.
std::set<const Token*> sorted_window_calls(const std::vector<Select>& selects) {
  std::set<const Token*> names;
  const auto add_from = [&](Tokens expression) {
    for (const Call& call : calls_in(expression)) {
      if (call.is_window()) names.insert(&call.name());
    }
  };
  for (const Select& select : selects) {
    if (select.order_by.empty()) continue;
    for (const OrderTerm& term : select.order_by) add_from(term.expression);
    for (const Core& core : select.cores) {
      for (const SelectItem& item : core.items) add_from(item.expression);
    }
  }
  return names;
}

/// A detour that repeats a piece rewrites only one copy, so that nesting cannot make the text grow exponentially.
class Detours {
 public:
  explicit Detours(Tokens query)
      : has_right_join_(has_word(query, {"right", "full"})),
        selects_(outline_all(query)),
        sorted_window_calls_(sorted_window_calls(selects_)) {}

  std::string rewrite(Tokens tokens) const {
    if (tokens.empty()) return "";
    std::string text;
    const char* copied = text_of(tokens).begin();
    for (std::size_t i = 0; i < tokens.size();) {
      std::optional<Detour> detour = avoid_constant_condition(tokens, i);
      if (!detour) detour = avoid_row_in_subquery(tokens, i);
      if (!detour) detour = avoid_constant_list(tokens, i);
      if (!detour) detour = avoid_null_test(tokens, i);
      if (!detour) detour = avoid_sorted_window(tokens, i);
      if (!detour) detour = avoid_unreplaced_number(tokens, i);
      if (!detour) detour = avoid_recollated_merge(tokens, i);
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
    for (std::size_t i = 0; i < split(row).size(); ++i) columns.push_back(std::format("reweave_c{}", i));
    if (columns.size() < 2) return std::nullopt;
    // An unknown match, as 0.5, ranks between false and true.
    const std::string by_comparing = std::format(
        "WITH reweave_list({0}) AS ({1}) SELECT nullif(ifnull(max(ifnull(({2}) = ({0}), 0.5)), 0), 0.5) FROM "
        "reweave_list",
        std::format("{:n:}", columns), text_of(inside(tokens, list)), text_of(row));
    return Detour{tokens.subspan(position, list + tokens[list].extent - position),
                  std::format("({0}iif(({1}) = ({1}), ({2}) IN ({3}), ({4})))", negated ? "NOT " : "", text_of(row),
                              rewrite(row), rewrite(inside(tokens, list)), by_comparing)};
  }

  /// SQLite converts a group's value in place to look it up among three or more constants, but not to compare it.
  std::optional<Detour> avoid_constant_list(Tokens tokens, std::size_t position) const {
    const bool is_list = position > 0 && tokens[position - 1].is("in") && tokens[position].is("(");
    if (!is_list || opens_subquery(tokens, position)) return std::nullopt;
    const std::vector<Tokens> items = split(inside(tokens, position));
    if (items.size() < 3 || split(unwrapped(items[0])).size() > 1) return std::nullopt;
    return Detour{tokens.subspan(position, tokens[position].extent),
                  std::format("({}, {})", rewrite(inside(tokens, position)), as_variable(text_of(items[0])))};
  }

  /// SQLite turns IS NULL into the word FALSE if its operand seems never to be NULL. A window then makes it read an IS
  /// before that as IS FALSE.
  static std::optional<Detour> avoid_null_test(Tokens tokens, std::size_t position) {
    const bool follows_is = (position > 0 && tokens[position - 1].is("is")) ||
                            (position > 1 && tokens[position - 2].is("is") && tokens[position - 1].is("not"));
    if (!follows_is || !tokens[position].is("null")) return std::nullopt;
    return Detour{tokens.subspan(position, 1), "+NULL"};
  }

  /// SQLite sorts by a second copy of a result's window call, which it reads as a column. So the copy's collation and
  /// affinity outrank those of a real column that it is compared with.
  std::optional<Detour> avoid_sorted_window(Tokens tokens, std::size_t position) const {
    if (!sorted_window_calls_.contains(&tokens[position])) return std::nullopt;
    const Tokens call = call_at(tokens, position)->whole;
    return Detour{call, std::format("ifnull({}, NULL)", rewrite_after_first(call))};
  }

  /// With an empty pattern, SQLite's `replace` gives back a number that is marked as text too, so that TEXT affinity
  /// leaves it a number. Arithmetic clears the mark.
  std::optional<Detour> avoid_unreplaced_number(Tokens tokens, std::size_t position) const {
    const std::optional<Call> call = call_at(tokens, position);
    if (!call || !call->calls_any({"replace"})) return std::nullopt;
    const Tokens rest = tokens.subspan(position + call->whole.size());
    const bool names_a_with_table = rest.size() > 1 && rest[0].is("as") && rest[1].is_any({"(", "not", "materialized"});
    if (names_a_with_table) return std::nullopt;
    return Detour{call->whole, std::format("iif(typeof({0}) IN ('integer', 'real'), {0} * 1, {1})",
                                           text_of(call->whole), rewrite_after_first(call->whole))};
  }

  /// In an ON, a WITH table or a view, SQLite compares the arms of a compound by the COLLATE of its ORDER BY.
  /// Elsewhere it sorts the finished compound, as this does.
  std::optional<Detour> avoid_recollated_merge(Tokens tokens, std::size_t position) const {
    const auto select = std::ranges::find(selects_, &tokens[position], [](const Select& s) { return s.body.data(); });
    if (select == selects_.end() || !select->is_recollated_set()) return std::nullopt;
    return Detour{select->unlimited.subspan(select->with.size()),
                  std::format("SELECT * FROM ({}) ORDER BY {}", rewrite_after_first(select->unordered),
                              order_from_outside(*select))};
  }

  /// For a piece whose first token has its detour already.
  std::string rewrite_after_first(Tokens piece) const {
    return std::format("{} {}", piece[0].text, rewrite(piece.subspan(1)));
  }

  bool has_right_join_;
  std::vector<Select> selects_;
  std::set<const Token*> sorted_window_calls_;
};

/// `query` with its first derived table moved into the WITH clause of the SELECT that reads it, if it has one.
std::optional<std::string> with_derived_table_named(Tokens query, const std::string& name) {
  const std::vector<Select> selects = outline_all(query);
  const auto table = std::ranges::find_if(selects, [](const Select& select) {
    return select.use == Select::Use::table && !std::prev(select.whole.data(), 2)->is_any({"as", "materialized"});
  });
  if (table == selects.end()) return std::nullopt;
  const Tokens in_parentheses(table->whole.data() - 1, table->whole.size() + 2);
  const auto reader = std::find_if(std::make_reverse_iterator(table), selects.rend(),
                                   [&](const Select& earlier) { return &earlier.whole.back() > &table->whole.back(); });
  return replaced(query, reader->body,
                  std::format(" {} {} AS {} {}", reader->with.empty() ? "WITH" : ",", name, text_of(in_parentheses),
                              replaced(reader->body, in_parentheses, " " + name + " ")));
}

/// Some builds of SQLite give a derived table a rowid of NULL, which hides an alias or an outer table's rowid. None
/// gives a WITH table one.
std::string without_rowids_of_derived_tables(std::string sql) {
  const auto names_rowid = [](const Token& token) {
    return token.key == "rowid" || token.key == "oid" || token.key == "_rowid_";
  };
  if (std::ranges::none_of(tokenize(sql), names_rowid)) return sql;
  for (int count = 0; auto next = with_derived_table_named(tokenize(sql), std::format("reweave_table{}", count));
       ++count) {
    sql = std::move(*next);
  }
  return sql;
}

}  // namespace

std::string with_detours(std::string_view sql) {
  const std::string prepared = without_rowids_of_derived_tables(std::string(sql));
  const std::vector<Token> tokens = tokenize(prepared);
  return Detours(tokens).rewrite(tokens);
}

}  // namespace reweave::props
