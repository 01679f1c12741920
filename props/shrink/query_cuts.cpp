#include "props/shrink/query_cuts.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "props/oracle/oracle.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

/// From the start of `first` to the end of `last`.
Tokens spanning(Tokens first, Tokens last) { return {first.begin(), last.end()}; }

/// `clause` with the `count` keywords before it.
Tokens with_keywords(Tokens clause, std::size_t count) { return {clause.data() - count, clause.size() + count}; }

/// An element of a list, with the separator on one side of it.
Tokens with_separator(const std::vector<Tokens>& list, std::size_t index) {
  if (index > 0) return {list[index - 1].end(), list[index].end()};
  return {list[0].begin(), list[1].begin()};
}

std::vector<Tokens> item_list(const Core& core) {
  return {std::from_range, core.items | std::views::transform(&SelectItem::whole)};
}

class QueryCutter {
 public:
  QueryCutter(Tokens statement, Tokens query) : statement_(statement), query_(query) {}

  std::vector<std::string> list_cuts() && {
    const Tokens hints = statement_.subspan(query_.size());
    if (hints.size() > 3) cut_list(split(inside(hints, 1)), hints);
    const std::vector<Select> selects = outline_all(query_);
    for (const Select& select : selects) {
      cut_select(select);
      if (select.use != Select::Use::result) replace(selects.front().body, text_of(select.body));
    }
    std::vector<std::string> cuts(std::from_range, cuts_);
    std::stable_sort(cuts.begin(), cuts.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
    return cuts;
  }

 private:
  void offer(std::string sql) {
    if (tokenize(sql).size() < statement_.size()) cuts_.insert(std::move(sql));
  }

  void replace(Tokens part, std::string_view text) {
    if (!part.empty()) offer(replaced(statement_, part, text));
  }

  /// Removes each of `parts`, which are in order, with the space before it.
  void remove(const std::vector<Tokens>& parts) {
    std::string sql;
    Tokens rest = statement_;
    const auto keep = [&](Tokens kept) {
      const bool joins_tightly = sql.empty() || kept.empty() || sql.ends_with('(') || kept[0].is_any({",", ")"});
      sql.append(joins_tightly ? "" : " ").append(text_of(kept));
    };
    for (const Tokens part : parts) {
      if (part.empty()) return;
      keep({rest.begin(), part.begin()});
      rest = {part.end(), rest.end()};
    }
    keep(rest);
    offer(std::move(sql));
  }

  /// Removes each element in turn, and the `whole` clause if it may be left out.
  void cut_list(const std::vector<Tokens>& list, Tokens whole = {}) {
    remove({whole});
    for (std::size_t i = 0; i < list.size() && list.size() > 1; ++i) remove({with_separator(list, i)});
  }

  void cut_select(const Select& select) {
    if (!select.with.empty()) cut_list(split(select.with.subspan(1)), select.with);
    remove({select.whole.subspan(select.unlimited.size())});
    if (!select.offset.empty()) remove({with_keywords(select.offset, 1)});
    if (!select.order_by.empty()) {
      const Tokens clause(select.unordered.end(), select.unlimited.end());
      cut_list(split(clause.subspan(2)), clause);
      remove({spanning(clause, select.whole)});
    }
    for (const OrderTerm& term : select.order_by) {
      remove({term.direction});
      cut_expression(term.expression, select.cores[0]);
    }
    std::vector<Tokens> arms;
    for (const Core& core : select.cores) {
      arms.push_back(core.whole);
      cut_core(core);
    }
    cut_list(arms);
    for (std::size_t column = 0; column < select.cores[0].items.size(); ++column) cut_column(select, column);
  }

  /// Removes one column from every arm.
  void cut_column(const Select& select, std::size_t column) {
    std::vector<Tokens> parts;
    for (const Core& core : select.cores) {
      if (core.items.size() <= std::max<std::size_t>(column, 1)) return;
      parts.push_back(with_separator(item_list(core), column));
    }
    remove(parts);
  }

  void cut_core(const Core& core) {
    if (core.distinct) remove({core.whole.subspan(1, 1)});
    for (const SelectItem& item : core.items) {
      remove({item.whole.subspan(item.expression.size())});
      cut_expression(item.expression, core);
    }
    for (const Tokens condition : {core.where, core.having}) {
      if (condition.empty()) continue;
      remove({with_keywords(condition, 1)});
      cut_expression(condition, core);
    }
    if (!core.group_by.empty()) {
      cut_list(core.group_by, with_keywords(spanning(core.group_by.front(), core.group_by.back()), 2));
    }
    for (const Tokens term : core.group_by) cut_expression(term, core);
    if (!core.named_windows.empty()) remove({with_keywords(spanning(core.named_windows.front(), core.whole), 1)});
    cut_joins(core);
  }

  void cut_joins(const Core& core) {
    const auto is_join_word = [](const Token& t) {
      return t.is_any({",", "join", "natural", "left", "right", "full", "outer", "inner", "cross"});
    };
    // Each join is its operator, its table and its condition.
    for (Tokens rest = core.from; !rest.empty();) {
      const Tokens join_operator(rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_join_word));
      std::size_t end = join_operator.size();
      while (end < rest.size() && !is_join_word(rest[end])) end += rest[end].extent;
      const Tokens join = rest.first(end);
      const Tokens table = join.first(find_keyword(join, {"on", "using"})).subspan(join_operator.size());
      rest = rest.subspan(end);
      if (join_operator.empty()) continue;
      remove({join});
      replace(spanning(core.from, join), text_of(table));
      if (join_operator.size() > 1) replace(join_operator, "JOIN");
      const Tokens condition(table.end(), join.end());
      if (!condition.empty() && condition[0].is("on")) cut_expression(condition.subspan(1), core);
    }
  }

  /// Replaces `expression`, and each part of it, by one of its own parts or a constant.
  void cut_expression(Tokens expression, const Core& core) {
    if (expression.size() < 2) return;
    replace(expression, "1");
    for (const Tokens input : inputs_of(expression, core, {})) replace(expression, text_of(input));
    for (const std::string_view connective : {"or", "and"}) {
      const std::vector<Tokens> operands = split(expression, connective);
      if (operands.size() < 2) continue;
      cut_list(operands);
      for (const Tokens operand : operands) cut_expression(operand, core);
      return;
    }
    if (const Tokens bare = without_collate(expression); bare.size() < expression.size())
      replace(expression, text_of(bare));
    for (std::size_t i = 0; i < expression.size();) {
      const auto call = call_at(expression, i);
      const Tokens part = call ? call->whole : expression.subspan(i, expression[i].extent);
      if (call) {
        cut_call(*call, core);
      } else if (opens_subquery(expression, i)) {
        replace(part, "1");
      } else if (part.size() > 2) {
        cut_operands(part, split(inside(part, 0)), core);
      }
      i += part.size();
    }
  }

  void cut_operands(Tokens whole, const std::vector<Tokens>& operands, const Core& core) {
    cut_list(operands);
    for (const Tokens operand : operands) {
      replace(whole, text_of(operand.first(find_keyword(operand, {"as"}))));
      cut_expression(operand, core);
    }
  }

  void cut_call(const Call& call, const Core& core) {
    cut_operands(call.whole, call.arguments, core);
    if (call.distinct) remove({call.whole.subspan(2, 1)});
    if (!call.filter.empty()) remove({Tokens(call.filter.data() - 3, call.filter.size() + 4)});
    if (call.over.size() <= 2) return;
    const Tokens window = inside(call.over, 0);
    remove({window});
    remove({window.first(find_keyword(window, {"order"}))});
    remove({window.subspan(find_keyword(window, {"order"}))});
    remove({window.subspan(find_keyword(window, {"rows", "range", "groups"}))});
  }

  Tokens statement_;
  Tokens query_;
  std::set<std::string> cuts_;
};

}  // namespace

std::vector<std::string> shorter_queries(std::string_view sql) {
  const std::vector<Token> tokens = tokenize(sql);
  const Tokens query = Tokens(tokens).first(tokenize(without_hints(sql)).size());
  if (outline(query).cores.empty()) return {};
  return QueryCutter(tokens, query).list_cuts();
}

}  // namespace reweave::props
