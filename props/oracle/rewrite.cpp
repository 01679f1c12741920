#include "props/oracle/rewrite.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <format>
#include <ranges>
#include "props/sqlite/snapshot.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

/// In double quotes an unknown name would pass for a string, and SQLite would not object.
std::string backquoted(const std::string& name) {
  return '`' + boost::algorithm::replace_all_copy(name, "`", "``") + '`';
}

/// Whether `objection` told something new.
bool learn_from(std::string_view objection, Bindings& bindings) {
  constexpr std::string_view unknown_column = "no such column: ";
  if (objection.starts_with(unknown_column)) {
    return bindings.aliases.insert(lower_case(objection.substr(unknown_column.size()))).second;
  }
  if (objection.ends_with("do not have the same number of result columns")) {
    ++bindings.width;
    return true;
  }
  // "table reweave_rows has 3 values for 2 columns"
  const std::vector<Token> words = tokenize(objection);
  if (words.size() != 8 || !words[1].is("reweave_rows")) return false;
  const std::size_t values = whole_number(Tokens(words).subspan(3, 1)).value_or(0);
  const std::size_t columns = whole_number(Tokens(words).subspan(6, 1)).value_or(0);
  if (values <= columns) return false;
  bindings.width += values - columns;
  return true;
}

/// The output column that is the same as `expression`, as far as the text shows.
std::optional<std::size_t> equal_item(Tokens expression, const Core& core, bool ignore_qualifiers) {
  for (std::size_t i = 0; i < core.items.size() && !core.items[i].is_star(); ++i) {
    const Tokens item = unwrapped(core.items[i].expression);
    const bool same_column = ignore_qualifiers && is_column(item) && is_column(expression) &&
                             (item.size() == 1 || expression.size() == 1) && item.back().key == expression.back().key;
    if (same_column || same_tokens(item, expression)) return i;
  }
  return std::nullopt;
}

/// The item that makes a column of a select list with stars. Null unless it lies before or after them all.
const SelectItem* item_at(std::size_t column, const Core& core, std::size_t width) {
  const auto plain_items = [](auto first, auto end) {
    return static_cast<std::size_t>(std::find_if(first, end, std::mem_fn(&SelectItem::is_star)) - first);
  };
  if (column < plain_items(core.items.begin(), core.items.end())) return &core.items[column];
  const std::size_t from_end = width - column;
  return from_end <= plain_items(core.items.rbegin(), core.items.rend()) ? &core.items[core.items.size() - from_end]
                                                                         : nullptr;
}

/// The output column that `term` names by position, alias or name.
std::optional<std::size_t> named_column(Tokens term, const Core& core, const Bindings& bindings) {
  if (const auto ordinal = whole_number(term); ordinal > 0U) return *ordinal - 1;
  if (!core.has_star()) return aliased_item(term, core);
  if (term.size() != 1) return std::nullopt;
  // An item that merely has the name, as `t.k` has, comes after the aliases and the stars' columns.
  std::optional<std::size_t> namesake;
  for (std::size_t i = 0; i < bindings.names.size(); ++i) {
    if (lower_case(bindings.names[i]) != term[0].key) continue;
    const SelectItem* item = item_at(i, core, bindings.names.size());
    if (item == nullptr || !item->alias.empty()) return i;
    if (!namesake) namesake = i;
  }
  return namesake;
}

/// COLLATE takes a string as well as a name.
std::string collation_name(const Token& token) {
  return token.kind == Token::Kind::literal ? lower_case(token.text.substr(1, token.text.size() - 2)) : token.key;
}

std::optional<SortKey> visible_key(Tokens term, const Select& select, const Bindings& bindings) {
  const Tokens bare = without_collate(term);
  const std::string collation = bare.size() < term.size() ? collation_name(term.back()) : "";
  const bool compound = select.cores.size() > 1;
  for (const Core& core : select.cores) {
    if (const auto column = named_column(bare, core, bindings)) return SortKey{*column, collation};
    if (const auto column = equal_item(term, core, compound)) return SortKey{*column, compound ? collation : ""};
    if (!compound) break;
    if (const auto column = equal_item(bare, core, true)) return SortKey{*column, collation};
    if (!is_column(bare) || !core.has_star()) continue;
    if (const auto column = named_column(bare.last(1), core, bindings)) return SortKey{*column, collation};
  }
  return std::nullopt;
}

/// `sql` with no schema before any of `names`, so that they may mean common table expressions.
std::string without_schema(const std::string& sql, const std::set<std::string>& names) {
  const std::vector<Token> tokens = tokenize(sql);
  std::vector<Edit> edits;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    const bool is_schema = tokens[i].key == "main" || tokens[i].key == "temp";
    if (is_schema && tokens[i + 1].is(".") && names.contains(tokens[i + 2].key))
      edits.push_back({Tokens(tokens).subspan(i, 2), ""});
  }
  return edited(tokens, std::move(edits));
}

std::string item_list(const Core& core) {
  return std::string(text_of(Tokens(core.items.front().whole.begin(), core.items.back().whole.end())));
}

}  // namespace

Statement prepare_variation(const Connection& connection, Bindings& bindings,
                            const std::function<std::string(const Bindings&)>& write) {
  constexpr std::size_t sqlite_max_columns = 2000;
  for (;;) {
    try {
      return connection.prepare(write(bindings));
    } catch (const SqliteError& error) {
      if (bindings.width > sqlite_max_columns || !learn_from(error.what(), bindings)) throw;
    }
  }
}

std::string expand_aliases(Tokens expression, const Core& core, const Bindings& bindings) {
  std::string text;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const Token& token = expression[i];
    const bool stands_alone = (i == 0 || !expression[i - 1].is_any({".", "as", "collate"})) &&
                              (i + 1 == expression.size() || !expression[i + 1].is_any({".", "("}));
    const bool is_keyword = i > 0 && !token.is_name() && ends_expression(expression[i - 1]);
    const auto item = stands_alone && !is_keyword ? aliased_item(expression.subspan(i, 1), core) : std::nullopt;
    if (item && bindings.aliases.contains(token.key)) {
      text += std::format("({}) ", text_of(core.items[*item].expression));
    } else if (item && token.text.starts_with('"')) {
      text += backquoted(token.key) + ' ';
    } else {
      text += std::format("{} ", token.text);
    }
  }
  return text;
}

std::string with_item(const Core& core, const std::string& item) {
  const bool drops_having = !core.having.empty() && !has_word(tokenize(item), {"over"});
  return std::format(
      "SELECT {}, {} {}", item_list(core), item,
      drops_having ? replaced(core.after_items, core.having, " 1 ") : std::string(text_of(core.after_items)));
}

std::string column_list(std::size_t width, std::string_view pattern, std::string_view separator) {
  std::string list;
  for (std::size_t i = 0; i < width; ++i)
    list.append(i == 0 ? "" : separator) += std::vformat(pattern, std::make_format_args(i));
  return list;
}

std::string plain_arms(const Select& select, std::string_view set_operator, std::size_t width) {
  std::string arms = std::format("SELECT {} WHERE 0", column_list(width, "CAST(NULL AS BLOB)"));
  for (const Core& core : select.cores) arms += std::format(" {} {}", set_operator, text_of(core.whole));
  return arms;
}

std::string name_columns(const std::string& select, std::size_t width) {
  return std::format("WITH reweave_rows({}) AS ({}) ", column_list(width), select);
}

std::optional<KeyedSelect> with_sort_keys(const Select& select, const Bindings& bindings) {
  KeyedSelect keyed{std::string(text_of(select.unordered)), bindings.width};
  const Core& core = select.cores.front();
  std::string added;
  for (const OrderTerm& term : select.order_by) {
    if (const auto key = visible_key(term.expression, select, bindings)) {
      keyed.keys.push_back(*key);
      continue;
    }
    if (select.cores.size() > 1 || core.items.empty()) return std::nullopt;
    // As a whole term, an alias comes before a column of that name.
    Bindings for_term = bindings;
    if (const auto item = aliased_item(without_collate(term.expression), core)) {
      for_term.aliases.insert(core.items[*item].alias);
    }
    added += std::format(", {} AS reweave_key{}", expand_aliases(term.expression, core, for_term), keyed.width);
    keyed.keys.push_back({keyed.width++});
  }
  if (!added.empty()) {
    const Tokens last = core.items.back().whole;
    keyed.sql = replaced(core.whole, last, std::string(text_of(last)) + added);
  }
  return keyed;
}

std::string with_tables(const Select& select, std::vector<std::string> tables) {
  for (const Tokens table : select.common_tables) tables.emplace_back(text_of(table));
  return tables.empty() ? std::string(text_of(select.body))
                        : std::format("WITH {:n:} {}", tables, text_of(select.body));
}

std::string list_grouped_stars(const Connection& connection, const std::string& sql) {
  const std::vector<Token> tokens = tokenize(sql);
  const std::vector<Select> selects = outline_all(tokens);
  std::vector<Edit> edits;
  for (const Select& select : selects) {
    for (const Core& core : select.cores) {
      for (const SelectItem& item : core.items) {
        if (!item.is_star() || !is_grouped(select, core)) continue;
        const auto names_of = [&](std::string_view items) {
          return connection
              .prepare(std::format("{} SELECT {} FROM {}", text_of(selects[0].with), items, text_of(core.from)))
              .column_names();
        };
        try {
          const std::string_view table = text_of(item.whole.first(item.whole.size() - 1));
          const auto qualified = [&](const std::string& name) { return std::format("{}{}", table, backquoted(name)); };
          std::string columns = std::format("{:n:}", names_of(text_of(item.whole)) | std::views::transform(qualified));
          names_of(columns);
          edits.push_back({item.whole, std::move(columns)});
        } catch (const SqliteError&) {
          // The names are ambiguous, or the tables can be read only in place.
          continue;
        }
      }
    }
  }
  return edited(tokens, std::move(edits));
}

std::string inline_views(const Connection& connection, std::string_view sql) {
  const std::vector<Token> tokens = tokenize(sql);
  const Select select = outline(tokens);
  std::set<std::string> taken;
  for (const Tokens table : select.common_tables) taken.insert(table[0].key);
  std::vector<std::string> tables;
  std::set<std::string> views;
  for (const View& view : read_views(connection, sql)) {
    // SQLite stores every view as `CREATE VIEW name [(columns)] AS select`.
    const std::vector<Token> statement = tokenize(view.sql);
    const Tokens definition = Tokens(statement).subspan(2);
    const std::size_t as = find_keyword(definition, {"as"});
    if (taken.contains(lower_case(view.name))) continue;
    const auto is_hidden = [&](const Token& token) { return taken.contains(token.key); };
    if (std::ranges::any_of(definition.subspan(as), is_hidden)) {
      throw SqliteError("a table of the WITH clause hides a name in the view " + view.name);
    }
    tables.push_back(std::format("{} AS ({})", text_of(definition.first(as)), text_of(definition.subspan(as + 1))));
    views.insert(lower_case(view.name));
  }
  if (views.empty()) return std::string(sql);
  return without_schema(with_tables(select, std::move(tables)), views);
}

}  // namespace reweave::props
