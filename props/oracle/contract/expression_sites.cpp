// The choices that decide the value of an expression: in groups, aggregates and windows.

#include <algorithm>
#include <format>
#include <ranges>

#include "props/oracle/contract/sites.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

using enum Freedom::Kind;

bool has_aggregate_or_window(Tokens expression) {
  return std::ranges::any_of(calls_in(expression),
                             [](const Call& call) { return call.is_aggregate() || call.is_window(); });
}

/// One value that differs between rows if `input` does.
std::string as_argument(Tokens input, const Core& core, const Bindings& bindings) {
  // Whatever a star shows, it is safe to assume that it differs.
  if (input.back().is("*")) return "random()";
  // Only SQLite knows whether a name means a column, or an item that has sites of its own.
  const auto item = aliased_item(input, core);
  if (item && bindings.aliases.contains(input[0].key) && has_aggregate_or_window(core.items[*item].expression))
    return "0";
  std::string text = expand_aliases(input, core, bindings);
  const bool is_subquery = opens_subquery(input, 0) && input[0].extent == input.size();
  const std::size_t width = is_subquery ? outline(inside(input, 0)).cores.front().items.size() : 1;
  if (width <= 1) return text;
  return std::format("({}SELECT group_concat({}) FROM reweave_rows)", name_columns("SELECT * FROM " + text, width),
                     column_list(width, "quote(c{0})", " || ',' || "));
}

std::string argument_list(std::span<const Tokens> inputs, const Core& core, const Bindings& bindings) {
  return std::format("{:n:}",
                     inputs | std::views::transform([&](Tokens input) { return as_argument(input, core, bindings); }));
}

/// The separator of a `group_concat`, if it is the same for every row.
std::optional<std::string> separator_of(const Call& call) {
  if (call.arguments.size() == 1) return ",";
  const Tokens separator = unwrapped(call.arguments.back());
  if (separator.size() != 1 || !separator[0].text.starts_with('\'')) return std::nullopt;
  return unquoted(separator[0].text);
}

/// Lists the sites in the expressions of one arm of a SELECT.
class ArmSites {
 public:
  ArmSites(const Select& select, const Core& core, std::vector<Site>& sites) : core_(core), sites_(sites) {
    for (const Tokens term : core.group_by) group_terms_.push_back(resolved(term, core));
    for (const SelectItem& item : core.items) shown_.push_back(unwrapped(item.expression));
    // An inner ORDER BY matters only to a cut, and the outermost one's keys are among the items.
    for (const OrderTerm& term :
         select.is_cut() && select.cores.size() == 1 ? select.order_by : std::vector<OrderTerm>{}) {
      if (resolved(term.expression, core).data() == term.expression.data()) shown_.push_back(term.expression);
    }
    for (const Tokens expression : shown_) calls_.append_range(calls_in(expression));
    calls_.append_range(calls_in(core.having));

    if (is_grouped(select, core)) add_group_values();
    for (const Call& call :
         calls_ | std::views::filter([](const Call& c) { return c.is_aggregate() || c.is_window(); })) {
      if (call.is_aggregate() && call.calls_any({"group_concat"})) add_concatenation(call);
      if (call.calls_any({"min", "max"}) || (call.distinct && !call.calls_any({"count"}))) add_spelling(call);
      if (depends_on_peer_order(call)) add_peer_order(call);
    }
  }

 private:
  using Writer = std::function<std::string(const Bindings&)>;

  /// `pool` writes an item, for the arm's select list, that gives the pool.
  Site& add(std::vector<Tokens> spots, Freedom::Kind kind, std::string_view reason, Writer pool) {
    auto witness = [&core = core_, pool = std::move(pool)](const Bindings& bindings) {
      return with_item(core, pool(bindings) + " AS reweave_value");
    };
    return sites_.emplace_back(
        Site{.spots = std::move(spots), .freedom = {kind, {std::string(reason)}}, .witness = std::move(witness)});
  }

  /// The values that a grouped arm takes from its rows without an aggregate.
  void add_group_values() {
    std::vector<Tokens> keys;
    std::vector<Tokens> bare;
    const auto is_key = [&](Tokens input) {
      return std::ranges::any_of(group_terms_, [&](Tokens term) { return same_tokens(term, input); });
    };
    const auto add_inputs = [&](Tokens expression) {
      for (const Tokens input : inputs_of(expression, core_, group_terms_)) {
        if (!has_aggregate_or_window(input)) (is_key(input) ? keys : bare).push_back(input);
      }
    };
    for (const Tokens expression : shown_) {
      if (has_aggregate_or_window(expression)) {
        add_inputs(expression);
      } else {
        const bool is_of_keys = std::ranges::all_of(inputs_of(expression, core_, group_terms_), is_key);
        (is_of_keys && !expression.back().is("*") ? keys : bare).push_back(expression);
      }
    }
    add_inputs(core_.having);

    const auto pool_of = [&core = core_](std::vector<Tokens> values) {
      return [&core, values](const Bindings& bindings) {
        return std::format("reweave_pool({})", argument_list(values, core, bindings));
      };
    };
    if (!keys.empty()) add(keys, respelled, respelled_reason, pool_of(keys));
    if (bare.empty()) return;

    Writer pool = pool_of(bare);
    if (const Call* extreme = only_extreme()) {
      std::vector<Tokens> values = bare;
      values.push_back(extreme->arguments[0]);
      pool = [&core = core_, all = pool_of(values), call = extreme->whole](const Bindings& bindings) {
        return std::format("reweave_among({}, {})", all(bindings), expand_aliases(call, core, bindings));
      };
    }
    add(bare, core_.has_star() ? unknown : picked, "any row of a group may supply this value, and they differ", pool)
        .with_picks = [pool](const Site& site, std::size_t spot) {
      return std::format("reweave_pick({}, {}, {}, 0)", text_of(site.spots[spot]), pool(site.bindings), spot);
    };
  }

  /// The `min` or `max` whose row supplies the bare columns, if there is just one.
  const Call* only_extreme() const {
    const Call* found = nullptr;
    for (const Call& call : calls_) {
      if (!call.is_aggregate() || !call.calls_any({"min", "max"})) continue;
      if (!call.filter.empty() || (found != nullptr && !same_tokens(found->whole, call.whole))) return nullptr;
      found = &call;
    }
    return found;
  }

  void add_concatenation(const Call& call) {
    const std::optional<std::string> separator = separator_of(call);
    const auto measures_it = [&](const Call& outer) {
      return outer.calls_any({"length"}) && outer.whole.data() + 2 == call.whole.data() &&
             outer.whole.size() == call.whole.size() + 3;
    };
    if (separator && std::ranges::any_of(calls_, measures_it)) return;
    const auto pool = [&core = core_, call](const Bindings& bindings) {
      return std::format("reweave_pool({}) FILTER (WHERE ({}) IS NOT NULL AND ({}))",
                         argument_list(call.arguments, core, bindings), text_of(call.arguments[0]),
                         call.filter.empty() ? "1" : text_of(call.filter));
    };
    add({call.whole}, separator ? shuffled : unknown, "the values may be concatenated in any order", pool)
        .freedom.separator = separator.value_or("");
  }

  /// min, max and DISTINCT keep one of several equal values.
  void add_spelling(const Call& call) {
    add({call.whole}, call.distinct ? unknown : respelled, respelled_reason, {}).witness =
        [&core = core_, call](const Bindings& bindings) {
          const std::string item = expand_aliases(call.arguments.at(0), core, bindings) + " AS reweave_item";
          return std::format("SELECT reweave_pool(reweave_item) AS reweave_value FROM ({}) GROUP BY reweave_item",
                             call.is_window()
                                 ? with_item(core, item)
                                 : std::format("SELECT {} FROM {} WHERE {}", item,
                                               core.from.empty() ? "(SELECT 1)" : text_of(core.from),
                                               core.where.empty() ? "1" : expand_aliases(core.where, core, bindings)));
        };
  }

  bool depends_on_peer_order(const Call& call) const {
    if (!call.is_window() || call.calls_any({"rank", "dense_rank"})) return false;
    if (!call.calls_any({"count", "sum", "total", "avg", "min", "max"})) return true;
    return slides_by_rows(call);
  }

  bool slides_by_rows(const Call& call) const {
    return window_of(call, core_).counts_rows && std::ranges::count(call.over, "unbounded", &Token::key) < 2;
  }

  /// The order of peers shows if the query can tell them apart, which a second such window always can.
  void add_peer_order(const Call& call) {
    const std::vector<Tokens> keys = window_of(call, core_).keys;
    std::vector<Tokens> wholes = keys;
    wholes.append_range(group_terms_);
    std::vector<Tokens> marks;
    for (const Tokens use : shown_) {
      marks.append_range(use.back().is("*") ? std::vector{use} : inputs_of(use, core_, wholes));
    }
    const bool has_rival = std::ranges::any_of(calls_, [&](const Call& other) {
      return depends_on_peer_order(other) && !same_tokens(other.whole, call.whole);
    });
    // A window whose key reads a table is a new one at each mention, for SQLite too.
    const bool may_run_twice = std::ranges::any_of(keys, [](Tokens key) { return has_word(key, {"from"}); });
    static const std::vector<Token> everything = tokenize("*");
    if (has_rival || may_run_twice) marks = {everything};
    const Writer pool = [&core = core_, marks, keys](const Bindings& bindings) {
      return std::format("reweave_pool({}) OVER ({}{})", argument_list(marks, core, bindings),
                         keys.empty() ? "" : "PARTITION BY ", argument_list(keys, core, bindings));
    };

    Site& site = add({call.whole}, unknown, "rows that tie in this window may come in any order", pool);
    if (may_run_twice) return;
    if (call.calls_any({"row_number"})) {
      site.freedom.kind = picked;
      site.with_picks = [pool, call](const Site& self, std::size_t) {
        return std::format("reweave_pick({0}, reweave_numbers({1}, rank() OVER {2}), 0, {0})", text_of(call.whole),
                           pool(self.bindings), text_of(call.over));
      };
    } else if (call.calls_any({"group_concat"}) && separator_of(call) && !slides_by_rows(call)) {
      site.freedom.kind = shuffled;
      site.freedom.separator = *separator_of(call);
    }
  }

  const Core& core_;
  std::vector<Site>& sites_;
  std::vector<Tokens> group_terms_;
  /// The items, and the sort keys that matter and are not items.
  std::vector<Tokens> shown_;
  std::vector<Call> calls_;
};

}  // namespace

void add_expression_sites(const Select& select, const Core& core, std::vector<Site>& sites) {
  const ArmSites listed(select, core, sites);
}

}  // namespace reweave::props
