// Doubts about the values of groups, aggregates and windows.

#include <algorithm>
#include <format>
#include <ranges>

#include "props/oracle/latitude/doubts/kinds.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

/// One value that differs between rows if `input` does.
std::string as_argument(Tokens input, const Core& core, const Bindings& bindings) {
  // Whatever a star shows, it is safe to assume that it differs.
  if (input.back().is("*")) return "random()";
  std::string text = expand_aliases(input, core, bindings);
  const bool is_subquery = opens_subquery(input, 0) && input[0].extent == input.size();
  const std::size_t width = is_subquery ? outline(inside(input, 0)).cores.front().items.size() : 1;
  if (width <= 1) return text;
  std::vector<std::string> quoted;
  for (std::size_t i = 0; i < width; ++i) quoted.push_back(std::format("quote(c{})", i));
  return std::format("(WITH reweave_list({}) AS {} SELECT group_concat({:s}) FROM reweave_list)", column_list(width),
                     text, std::views::join_with(quoted, std::string_view(" || ',' || ")));
}

std::string argument_list(const std::vector<Tokens>& inputs, const Core& core, const Bindings& bindings) {
  std::vector<std::string> arguments;
  arguments.reserve(inputs.size());
  for (const Tokens input : inputs) arguments.push_back(as_argument(input, core, bindings));
  return std::format("{:n:}", arguments);
}

bool is_aggregate_call(Tokens expression) {
  const auto call = call_at(expression, 0);
  return call && call->is_aggregate() && call->whole.size() == expression.size();
}

/// Lists the doubts about one arm of a SELECT.
class CoreDoubts {
 public:
  CoreDoubts(const Select& select, const Core& core, std::vector<Doubt>& doubts)
      : core_(core),
        is_output_(select.use == Select::Use::result && select.cores.size() == 1),
        is_ordered_(!select.order_by.empty()),
        doubts_(doubts) {
    for (const Tokens term : core.group_by) group_terms_.push_back(resolved(term));
    for (const SelectItem& item : core.items) items_.push_back(unwrapped(item.expression));
    if (!core.having.empty()) other_uses_.push_back(core.having);
    for (const OrderTerm& term : select.cores.size() == 1 ? select.order_by : std::vector<OrderTerm>{}) {
      const Tokens key = resolved(term.expression);
      const auto is_key = [key](Tokens group_term) { return same_tokens(group_term, key); };
      const bool recollated = without_collate(term.expression).size() < term.expression.size();
      const bool is_group_term = !recollated && std::any_of(group_terms_.begin(), group_terms_.end(), is_key);
      (is_group_term ? sorted_group_terms_ : other_uses_).push_back(key);
    }
    for (const auto* uses : {&items_, &other_uses_}) {
      for (const Tokens use : *uses) {
        for (Call& call : calls_in(use)) add_call(std::move(call));
      }
    }
  }

  void list() {
    if (!group_terms_.empty() || std::any_of(calls_.begin(), calls_.end(), std::mem_fn(&Call::is_aggregate))) {
      doubt_group_values();
    } else {
      doubt_aggregate_in_subquery();
    }
    for (const Call& call : calls_) {
      if (call.is_aggregate() && call.calls_any({"group_concat"})) doubt_concatenation(call);
      const bool picks_one = call.calls_any({"min", "max"}) || (call.distinct && !call.calls_any({"count"}));
      if (picks_one && (call.is_aggregate() || call.is_window())) doubt_picked_value(call);
      if (depends_on_peer_order(call)) doubt_peer_order(call);
    }
  }

 private:
  void add_call(Call call) {
    const auto is_same = [&](const Call& other) { return other.whole.data() == call.whole.data(); };
    if (std::none_of(calls_.begin(), calls_.end(), is_same)) calls_.push_back(std::move(call));
  }

  /// The expression that a term of GROUP BY or ORDER BY stands for.
  Tokens resolved(Tokens term) const {
    const Tokens bare = without_collate(unwrapped(term));
    const auto ordinal = whole_number(bare);
    const auto item = ordinal && !core_.has_star() ? std::optional(*ordinal - 1) : aliased_item(bare, core_);
    return unwrapped(item && *item < core_.items.size() ? core_.items[*item].expression : term);
  }

  /// A column of an enclosing query is constant here, and an aggregate of it would belong to that query.
  bool is_outer_column(Tokens input) const {
    return input.size() == 3 && is_column(input) &&
           std::none_of(core_.from.begin(), core_.from.end(), [&](const Token& t) { return t.key == input[0].key; });
  }

  /// `call` writes a call of `reweave_varies`, to be added to the select list.
  void doubt_varying(std::string_view reason, Tokens clause, std::function<std::string(const Bindings&)> call,
                     Having having, Harmless harmless = Harmless::nothing) {
    auto witness = [&core = core_, call = std::move(call), having, harmless](const Bindings& bindings) {
      return rows_where(with_item(core, call(bindings) + " AS reweave_value", having), "WHERE reweave_value", harmless);
    };
    doubts_.push_back({{std::string(reason), std::string(text_of(clause))}, std::move(witness)});
  }

  void doubt_inputs(Tokens expression) {
    for (const Tokens input : inputs_of(expression, core_, group_terms_)) {
      if (!is_aggregate_call(input) && !is_outer_column(input)) doubt_group_value(input, Harmless::nothing);
    }
  }

  void doubt_group_value(Tokens value, Harmless harmless) {
    const auto varies = [&core = core_, value](const Bindings& bindings) {
      // An item has its own doubts, but only SQLite knows whether a name means the item or a column.
      const bool is_item = aliased_item(value, core) && bindings.aliases.contains(value[0].key) &&
                           has_aggregate(core.items[*aliased_item(value, core)].expression);
      return std::format("reweave_varies({})", is_item ? "0" : argument_list({value}, core, bindings));
    };
    // HAVING may drop a group because of the very choice that is in doubt.
    doubt_varying("any row of a group may supply this value, and they differ", value, varies, Having::dropped,
                  harmless);
  }

  static bool has_aggregate(Tokens expression) {
    const std::vector<Call> calls = calls_in(expression);
    return std::any_of(calls.begin(), calls.end(), [](const Call& c) { return c.is_aggregate() || c.is_window(); });
  }

  void doubt_group_values() {
    for (const Tokens item : items_) {
      if (item.back().is("*") || (is_output_ && !core_.distinct && !has_aggregate(item))) {
        doubt_group_value(item, Harmless::spelling);
      } else {
        doubt_inputs(item);
      }
    }
    for (const Tokens use : other_uses_) doubt_inputs(use);
  }

  /// An aggregate of this arm's columns belongs to it even from a subquery. The arm then has a row though none pass.
  void doubt_aggregate_in_subquery() {
    const auto item = std::ranges::find_if(items_, [](Tokens each) {
      return has_word(each, {"select", "values"}) &&
             has_word(each, {"count", "sum", "total", "avg", "min", "max", "group_concat"});
    });
    if (item == items_.end() || core_.from.empty()) return;
    std::string witness = core_.where.empty()
                              ? replaced(core_.whole, core_.from, std::string(text_of(core_.from)) + " WHERE 0")
                              : replaced(core_.whole, core_.where, " 0 ");
    doubts_.push_back({{"a subquery aggregates the rows of the query around it, and any may supply the other values",
                        std::string(text_of(*item))},
                       [witness = std::move(witness)](const Bindings&) { return witness; }});
  }

  void doubt_concatenation(const Call& call) {
    const auto is_its_length = [&](const Call& outer) {
      return outer.calls_any({"length"}) && outer.arguments.size() == 1 && same_tokens(outer.arguments[0], call.whole);
    };
    const bool fixed_separator = call.arguments.size() == 1 || call.arguments.back()[0].kind == Token::Kind::literal;
    const bool only_measured = fixed_separator && std::any_of(calls_.begin(), calls_.end(), [&](const Call& outer) {
                                 return is_its_length(outer) && outer.whole.data() + 2 == call.whole.data();
                               });
    if (only_measured || call.arguments.empty()) return;
    const auto varies = [&core = core_, call](const Bindings& bindings) {
      return std::format("reweave_varies({}) FILTER (WHERE ({}) IS NOT NULL AND ({}))",
                         argument_list(call.arguments, core, bindings), text_of(call.arguments[0]),
                         call.filter.empty() ? "1" : text_of(call.filter));
    };
    doubt_varying("the values may be concatenated in any order", call.whole, varies, Having::dropped);
  }

  /// min, max and DISTINCT keep one of several equal values.
  void doubt_picked_value(const Call& call) {
    if (call.arguments.empty()) return;
    const auto is_call = [&](Tokens item) {
      return item.data() == call.whole.data() && item.size() == call.whole.size();
    };
    const bool only_shown = is_output_ && !is_ordered_ && !core_.distinct && !call.distinct &&
                            std::any_of(items_.begin(), items_.end(), is_call);
    auto witness = [&core = core_, call, only_shown](const Bindings& bindings) {
      const std::string item = expand_aliases(call.arguments[0], core, bindings) + " AS reweave_value";
      const std::string rows =
          call.is_window()
              ? with_item(core, item, Having::kept)
              : std::format("SELECT {} FROM {} WHERE {}", item, core.from.empty() ? "(SELECT 1)" : text_of(core.from),
                            core.where.empty() ? "1" : expand_aliases(core.where, core, bindings));
      return rows_where(rows, "GROUP BY reweave_value HAVING reweave_varies(reweave_value)",
                        only_shown ? Harmless::spelling : Harmless::nothing);
    };
    doubts_.push_back({{std::string(respelled_reason), std::string(text_of(call.whole))}, std::move(witness)});
  }

  bool depends_on_peer_order(const Call& call) const {
    if (!call.is_window() || call.calls_any({"rank", "dense_rank"})) return false;
    if (!call.calls_any({"count", "sum", "total", "avg", "min", "max"})) return true;
    const auto unbounded =
        std::count_if(call.over.begin(), call.over.end(), [](const Token& t) { return t.is("unbounded"); });
    return window_of(call, core_).counts_rows && unbounded < 2;
  }

  /// The order of peers shows if the query can tell them apart, which a second such window always can.
  void doubt_peer_order(const Call& call) {
    const std::vector<Tokens> keys = window_of(call, core_).keys;
    std::vector<Tokens> wholes = keys;
    wholes.append_range(group_terms_);
    std::vector<Tokens> shown;
    for (const auto* uses : {&items_, &other_uses_}) {
      for (const Tokens use : *uses) {
        const std::vector<Tokens> inputs = use.back().is("*") ? std::vector{use} : inputs_of(use, core_, wholes);
        shown.append_range(inputs);
      }
    }
    shown.append_range(sorted_group_terms_);
    static const std::vector<Token> everything = tokenize("*");
    const bool has_rival = std::ranges::any_of(calls_, [&](const Call& other) {
      return depends_on_peer_order(other) && !same_tokens(other.whole, call.whole);
    });
    // A window whose key reads a table is a new one at each mention, for SQLite too.
    const bool may_run_twice = std::ranges::any_of(keys, [](Tokens key) { return has_word(key, {"from"}); });
    if (has_rival || may_run_twice) shown = {everything};
    const auto varies = [&core = core_, shown, keys](const Bindings& bindings) {
      std::vector<Tokens> inputs = shown;
      std::erase_if(inputs, [&](Tokens input) { return means_window_item(input, core, bindings); });
      return std::format("reweave_varies({}) OVER ({}{})", argument_list(inputs, core, bindings),
                         keys.empty() ? "" : "PARTITION BY ", argument_list(keys, core, bindings));
    };
    doubt_varying("rows that tie in this window may come in any order", call.whole, varies, Having::kept);
  }

  static bool means_window_item(Tokens input, const Core& core, const Bindings& bindings) {
    const auto item = aliased_item(input, core);
    return item && bindings.aliases.contains(input[0].key) &&
           std::ranges::any_of(calls_in(core.items[*item].expression), &Call::is_window);
  }

  const Core& core_;
  bool is_output_;
  bool is_ordered_;
  std::vector<Doubt>& doubts_;
  std::vector<Tokens> group_terms_;
  std::vector<Tokens> sorted_group_terms_;
  std::vector<Tokens> items_;
  std::vector<Tokens> other_uses_;  ///< HAVING, and the sort keys that are not simply a term of GROUP BY.
  std::vector<Call> calls_;
};

}  // namespace

void doubt_groups_and_windows(const Select& select, const Core& core, std::vector<Doubt>& doubts) {
  CoreDoubts(select, core, doubts).list();
}

}  // namespace reweave::props
