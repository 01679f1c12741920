#include "props/text/outline.h"

#include <algorithm>

#include "props/model/value.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

Tokens drop(Tokens tokens, std::size_t count) { return tokens.subspan(std::min(count, tokens.size())); }

/// Removes from `rest`, and returns, what comes before the first of `keywords`.
Tokens take_until(Tokens& rest, std::initializer_list<std::string_view> keywords) {
  const Tokens taken = rest.first(find_keyword(rest, keywords));
  rest = rest.subspan(taken.size());
  return taken;
}

SelectItem outline_item(Tokens tokens) {
  if (tokens.size() < 2) return {tokens, tokens};
  const Token& last = tokens.back();
  const Token& before = tokens[tokens.size() - 2];
  const bool is_string = last.text.starts_with('\'');
  const bool has_as = before.is("as") && tokens.size() > 2;
  if (!has_as && !(ends_expression(before) && (last.is_name() || is_string))) return {tokens, tokens};
  const std::string alias = is_string ? tokenize("[" + last.key.substr(1, last.key.size() - 2) + "]")[0].key : last.key;
  return {tokens, tokens.first(tokens.size() - (has_as ? 2 : 1)), alias};
}

Core outline_core(Tokens set_operator, Tokens tokens) {
  Core core{.set_operator = set_operator, .whole = tokens};
  if (tokens.size() < 2 || !tokens[0].is("select")) return core;
  core.distinct = tokens[1].is("distinct");
  Tokens rest = drop(tokens, tokens[1].is_any({"distinct", "all"}) ? 2 : 1);
  for (const Tokens item : split(take_until(rest, {"from", "where", "group", "having", "window"}))) {
    core.items.push_back(outline_item(item));
  }
  core.after_items = rest;
  core.from = drop(take_until(rest, {"where", "group", "having", "window"}), 1);
  core.where = drop(take_until(rest, {"group", "having", "window"}), 1);
  core.group_by = split(drop(take_until(rest, {"having", "window"}), 2));
  core.having = drop(take_until(rest, {"window"}), 1);
  core.named_windows = split(drop(rest, 1));
  return core;
}

/// Adds the selects within `tokens`. `in_from` says that they begin with a list of tables.
void find_selects(Tokens tokens, bool in_from, std::vector<Select>& selects) {
  bool in_with = false;
  for (std::size_t i = 0; i < tokens.size(); i += tokens[i].extent) {
    const auto follows = [&](std::initializer_list<std::string_view> keywords) {
      return i > 0 && tokens[i - 1].is_any(keywords);
    };
    const Token& token = tokens[i];
    if (token.is("from") && !follows({"distinct"})) in_from = true;
    if (token.is_any({"select", "values", "where", "group", "having", "order", "limit"})) in_from = in_with = false;
    if (token.is("with")) in_with = true;
    if (!token.is("(")) continue;

    const bool is_table = in_from && (i == 0 || follows({"from", "join", ","}));
    if (opens_subquery(tokens, i)) {
      Select& select = selects.emplace_back(outline(inside(tokens, i)));
      select.use = is_table || in_with ? Select::Use::table : Select::Use::scalar;
      if (follows({"in"})) select.use = Select::Use::list;
      if (follows({"exists"})) select.use = Select::Use::exists;
    }
    find_selects(inside(tokens, i), is_table, selects);
  }
}

}  // namespace

std::string SelectItem::name() const {
  if (!alias.empty()) return alias;
  const Tokens bare = without_collate(unwrapped(expression));
  return is_column(bare) ? bare.back().key : lower_case(text_of(expression));
}

bool Core::has_star() const {
  return std::any_of(items.begin(), items.end(), [](const SelectItem& item) { return item.is_star(); });
}

bool Select::is_recollated_set() const {
  const auto is_recollated = [](const OrderTerm& term) { return has_word(term.expression, {"collate"}); };
  return std::ranges::any_of(cores, &Core::removes_duplicates) && std::ranges::any_of(order_by, is_recollated);
}

bool ends_expression(const Token& token) {
  return token.is_name() || token.kind == Token::Kind::number || token.kind == Token::Kind::literal ||
         token.is_any({")", "end", "null", "true", "false", "isnull", "notnull"});
}

bool opens_subquery(Tokens tokens, std::size_t position) {
  return tokens[position].extent > 2 && tokens[position + 1].is_any({"select", "with", "values"});
}

std::vector<OrderTerm> order_terms(Tokens list) {
  std::vector<OrderTerm> terms;
  for (const Tokens term : split(list)) {
    std::size_t end = term.size();
    if (end > 2 && term[end - 2].is("nulls")) end -= 2;
    if (end > 1 && term[end - 1].is_any({"asc", "desc"}) && !term[end - 2].is(".")) --end;
    terms.push_back({unwrapped(term.first(end)), term.subspan(end)});
  }
  return terms;
}

Select outline(Tokens tokens) {
  Select select{.whole = tokens, .body = tokens};
  select.with = take_until(select.body, {"select", "values"});
  select.common_tables = split(drop(select.with, select.with.size() > 1 && select.with[1].is("recursive") ? 2 : 1));
  Tokens rest = select.body;
  select.unordered = take_until(rest, {"order", "limit"});
  select.order_by = order_terms(drop(take_until(rest, {"limit"}), 2));
  select.unlimited = tokens.first(tokens.size() - rest.size());

  rest = drop(rest, 1);
  select.limit = take_until(rest, {"offset", ","});
  select.offset = drop(rest, 1);
  if (!rest.empty() && rest[0].is(",")) std::swap(select.limit, select.offset);

  for (Tokens arms = select.unordered; !arms.empty();) {
    const Tokens set_operator = take_until(arms, {"select", "values"});
    select.cores.push_back(outline_core(set_operator, take_until(arms, {"union", "intersect", "except"})));
  }
  return select;
}

std::vector<Select> outline_all(Tokens tokens) {
  std::vector<Select> selects{outline(tokens)};
  find_selects(tokens, false, selects);
  return selects;
}

}  // namespace reweave::props
