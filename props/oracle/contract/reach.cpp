#include "props/oracle/contract/reach.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "props/text/terms.h"

namespace reweave::props {
namespace {

/// The freedom of what is computed from a value.
Freedom spoiled(const Freedom& freedom) {
  return freedom.is_open() ? Freedom{Freedom::Kind::unknown, freedom.cause} : Freedom{};
}

/// The freedom of a value that may come from either source.
Freedom either(Freedom one, const Freedom& other) {
  if (!one.is_open() || !other.is_open()) return one.is_open() ? one : other;
  if (one.kind != other.kind || one.separator != other.separator) return spoiled(one);
  one.spellings.insert_range(other.spellings);
  return one;
}

/// Stands for every name, where a star hides which one a column has.
constexpr std::string_view any_name = "*";

struct Named {
  std::string name;
  Freedom freedom;
};

using Names = std::vector<Named>;

Freedom freedom_of(const Names& names, std::string_view name = any_name) {
  Freedom found;
  for (const Named& named : names) {
    if (name == any_name || named.name == any_name || named.name == name) found = either(found, named.freedom);
  }
  return found;
}

Names operator+(Names names, const Names& more) {
  std::ranges::copy_if(more, std::back_inserter(names), [](const Named& named) { return named.freedom.is_open(); });
  return names;
}

struct Output {
  Names columns;
  /// Whether `columns` has one entry for each column, in order.
  bool is_listed = true;
  /// Open if a choice decides which rows there are.
  Freedom rows;
  /// What the ORDER BY of the first arm can name.
  Names scope;

  Freedom at(std::size_t column) const { return is_listed ? columns.at(column).freedom : freedom_of(columns); }
  void decide_rows_by(const Freedom& freedom) { rows = either(rows, spoiled(freedom)); }

  void loosen(std::size_t column, const Freedom& freedom) {
    if (is_listed) {
      columns.at(column).freedom = either(columns.at(column).freedom, freedom);
    } else {
      columns.push_back({std::string(any_name), freedom});
    }
  }
};

class Reach {
 public:
  Reach(std::span<const Select> selects, std::span<const Site> sites) : sites_(sites) {
    for (const Select& select : selects) {
      selects_[select.whole.data()] = &select;
      for (const Tokens table : select.common_tables) common_tables_.emplace(table[0].key, table);
    }
    for (const Site& site : sites) {
      for (const auto& [spot, freedom] : site.open) {
        if (site.stage == Site::Stage::expression)
          spots_.emplace(site.spots[spot].data(), std::pair(site.spots[spot].size(), &freedom));
      }
    }
  }

  const Output& of_select(const Select& select, const Names& outer) {
    // The empty entry ends the search if a WITH table reads itself.
    const auto [known, is_new] = outputs_.try_emplace(&select, Output{.is_listed = false});
    if (!is_new) return known->second;
    Output output = of_arm(select.cores.front(), outer);
    for (const Core& core : select.cores | std::views::drop(1)) {
      const Output arm = of_arm(core, outer);
      output.decide_rows_by(arm.rows);
      if (!freedom_of(arm.columns).is_open()) continue;
      for (std::size_t i = 0; i < (output.is_listed ? output.columns.size() : 1); ++i) {
        output.loosen(i, output.is_listed ? arm.at(i) : freedom_of(arm.columns));
      }
    }
    if (std::ranges::any_of(select.cores, &Core::removes_duplicates)) output.decide_rows_by(freedom_of(output.columns));
    apply(Site::Stage::merge, select.body, output);
    if (select.is_cut()) follow_cut(select, output);
    return known->second = std::move(output);
  }

 private:
  /// WHERE and GROUP BY come before the choices of groups and windows, even if they name an item that has one.
  enum class When { before_groups, after_groups };

  Output of_arm(const Core& core, const Names& outer) {
    Output output{.is_listed = !core.has_star() && !core.items.empty()};
    const Names sources = read_from(core, outer, output);
    Names scope = outer + sources;
    for (const Tokens window : core.named_windows)
      scope = scope + Names{{window[0].key, within(window.subspan(1), scope)}};
    if (core.items.empty()) output.loosen(0, within(core.whole, scope));

    Names early_aliases;
    Names aliases;
    for (const SelectItem& item : core.items) {
      if (item.is_star()) {
        // In a grouped arm, the star is itself a spot.
        const Freedom own = spoiled(within(item.expression.last(1), {}));
        output.columns = output.columns + sources + Names{{std::string(any_name), own}};
        continue;
      }
      output.columns.push_back({item.name(), of_expression(unwrapped(item.expression), scope)});
      if (item.alias.empty()) continue;
      aliases.push_back(output.columns.back());
      early_aliases.push_back({item.alias, within(item.expression, scope, When::before_groups)});
    }
    output.scope = scope + aliases;
    output.decide_rows_by(within(core.where, scope + early_aliases));
    for (const Tokens term : core.group_by) {
      output.decide_rows_by(within(resolved(term, core), scope + early_aliases, When::before_groups));
      if (core.has_star() && whole_number(term)) output.decide_rows_by(freedom_of(sources));
    }
    output.decide_rows_by(within(core.having, output.scope));
    if (core.distinct) output.decide_rows_by(freedom_of(output.columns));
    apply(Site::Stage::arm, core.whole, output);
    return output;
  }

  /// The open columns of the tables in FROM.
  Names read_from(const Core& core, const Names& outer, Output& output) {
    Names sources;
    std::size_t conditions = core.from.size();
    bool is_natural = false;
    for (std::size_t i = 0; i < core.from.size(); i += opens_subquery(core.from, i) ? core.from[i].extent : 1) {
      const Select* select = subquery_at(core.from, i);
      const bool is_table = select != nullptr && select->use == Select::Use::table;
      const Output table = is_table ? of_select(*select, outer) : of_common_table(core.from[i], outer);
      sources = sources + table.columns;
      output.decide_rows_by(table.rows);
      if (core.from[i].is_any({"on", "using"})) conditions = std::min(conditions, i);
      is_natural = is_natural || core.from[i].is("natural");
    }
    output.decide_rows_by(is_natural ? freedom_of(sources) : Freedom{});
    output.decide_rows_by(within(core.from.subspan(conditions), outer + sources));
    return sources;
  }

  /// Of all the WITH tables that have this name.
  Output of_common_table(const Token& name, const Names& outer) {
    Output all;
    const auto [first, last] = common_tables_.equal_range(name.key);
    for (const Tokens table : std::ranges::subrange(first, last) | std::views::values) {
      const std::size_t as = find_keyword(table, {"as"});
      const Output& output = of_select(*subquery_at(table, as + find_keyword(table.subspan(as), {"("})), outer);
      all.decide_rows_by(output.rows);
      if (as == 1) all.columns.append_range(output.columns);
      for (const auto& [column, renamed] : std::views::enumerate(split(as == 1 ? Tokens() : inside(table, 1)))) {
        all.columns.push_back({renamed[0].key, output.at(column)});
      }
    }
    return all;
  }

  void follow_cut(const Select& select, Output& output) {
    Freedom order;
    for (const OrderTerm& term : select.order_by) {
      const auto ordinal = whole_number(without_collate(term.expression));
      order = either(order, ordinal ? output.at(*ordinal - 1) : within(term.expression, output.scope + output.columns));
      // The term may repeat an item of any arm.
      if (!ordinal && select.cores.size() > 1) order = either(order, freedom_of(output.columns));
    }
    apply(Site::Stage::cut, select.body, output);
    for (std::size_t i = 0; i < (output.is_listed ? output.columns.size() : 1); ++i) output.loosen(i, spoiled(order));
  }

  void apply(Site::Stage stage, Tokens at, Output& output) const {
    for (const Site& site : sites_) {
      if (site.stage != stage || site.spots[0].data() != at.data() || site.open.empty()) continue;
      for (Named& column : output.columns) column.freedom = spoiled(column.freedom);
      for (const auto& [column, freedom] : site.open) output.loosen(column, freedom);
    }
  }

  Freedom of_expression(Tokens expression, const Names& scope) {
    Freedom own;
    std::size_t spots = 0;
    const auto [first, last] = spots_.equal_range(expression.data());
    for (const auto& [size, freedom] : std::ranges::subrange(first, last) | std::views::values) {
      spots += size == expression.size() ? 1 : 2;
      own = *freedom;
    }
    if (spots > 1) return spoiled(own);
    if (spots == 1) {
      const Freedom inputs = either(within(expression, scope, When::before_groups), within(expression.subspan(1), {}));
      return inputs.is_open() ? spoiled(own) : own;
    }
    if (is_column(expression)) return freedom_of(scope, expression.back().key);
    const Select* select = expression[0].extent == expression.size() ? subquery_at(expression, 0) : nullptr;
    if (select == nullptr) return within(expression, scope);
    const Output& output = of_select(*select, scope);
    return output.rows.is_open() ? output.rows : output.at(0);
  }

  /// The freedom of a value that is computed from all that `tokens` mention.
  Freedom within(Tokens tokens, const Names& scope, When when = When::after_groups) {
    Freedom found;
    for (std::size_t i = 0; i < tokens.size(); i += opens_subquery(tokens, i) ? tokens[i].extent : 1) {
      if (const auto spot = spots_.find(&tokens[i]); spot != spots_.end() && when == When::after_groups) {
        found = either(found, *spot->second.second);
      }
      const Select* select = subquery_at(tokens, i);
      if (select != nullptr && select->use != Select::Use::table) {
        const Output& output = of_select(*select, scope);
        found = either(
            found, either(output.rows, select->use == Select::Use::exists ? Freedom{} : freedom_of(output.columns)));
      } else if (i > 0 && tokens[i - 1].is("in")) {
        const Output table = of_common_table(tokens[i], scope);
        found = either(found, either(table.rows, freedom_of(table.columns)));
      } else if (tokens[i].is_name() && (i + 1 == tokens.size() || !tokens[i + 1].is_any({"(", "."}))) {
        found = either(found, freedom_of(scope, tokens[i].key));
      }
    }
    return spoiled(found);
  }

  const Select* subquery_at(Tokens tokens, std::size_t position) const {
    return opens_subquery(tokens, position) ? selects_.at(&tokens[position + 1]) : nullptr;
  }

  std::span<const Site> sites_;
  std::map<const Token*, const Select*> selects_;
  std::multimap<std::string, Tokens> common_tables_;
  /// The length and freedom of each open expression, by its first token.
  std::multimap<const Token*, std::pair<std::size_t, const Freedom*>> spots_;
  std::map<const Select*, Output> outputs_;
};

}  // namespace

Contract follow_sites(std::span<const Select> selects, std::span<const Site> sites,
                      std::span<const std::string> names) {
  Output output = Reach(selects, sites).of_select(selects.front(), {});
  // SQLite tells apart the namesakes in a derived table as `a:1`.
  const std::vector plain_names(std::from_range, names | std::views::transform([](std::string_view name) {
                                                   return lower_case(name.substr(0, name.rfind(':')));
                                                 }));
  for (Named& column : output.columns) {
    if (!std::ranges::contains(plain_names, column.name)) column.name = any_name;
  }
  Contract contract;
  for (const auto& [column, name] : std::views::enumerate(plain_names)) {
    contract.columns.push_back(output.is_listed ? output.at(column) : freedom_of(output.columns, name));
  }
  if (output.rows.is_open()) contract.rows = output.rows.cause;
  return contract;
}

}  // namespace reweave::props
