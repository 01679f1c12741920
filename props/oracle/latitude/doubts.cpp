#include "props/oracle/latitude/doubts.h"

#include <fmt/format.h>

#include <algorithm>

#include "props/oracle/text/terms.h"

namespace reweave::props {
namespace {

/// How much variation leaves the answer determined. Spelling is harmless when a value goes straight to the output,
/// where the comparison can allow for it.
enum class Harmless { nothing, spelling };

constexpr std::string_view respelled_reason = "equal values are spelled differently, and either may stand for both";

std::string rows_where(std::string_view rows, std::string_view test, Harmless harmless) {
  return fmt::format("SELECT 1 FROM ({}) {} > {}", rows, test, harmless == Harmless::spelling ? 1 : 0);
}

std::string argument_list(const std::vector<Tokens>& expressions, const Core& core, const Bindings& bindings) {
  std::vector<std::string> arguments;
  arguments.reserve(expressions.size());
  // Whatever a star shows, it is safe to assume that it differs between rows.
  for (const Tokens e : expressions)
    arguments.push_back(e.back().is("*") ? "random()" : expand_aliases(e, core, bindings));
  return fmt::format("{}", fmt::join(arguments, ", "));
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
    const auto is_same = [&](const Call& other) {
      return call.is_window() ? same_tokens(other.whole, call.whole) : other.whole.data() == call.whole.data();
    };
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
      return fmt::format("reweave_varies({})", is_item ? "0" : argument_list({value}, core, bindings));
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
      return fmt::format("reweave_varies({}) FILTER (WHERE ({}) IS NOT NULL AND ({}))",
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
              : fmt::format("SELECT {} FROM {} WHERE {}", item, core.from.empty() ? "(SELECT 1)" : text_of(core.from),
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
    wholes.insert(wholes.end(), group_terms_.begin(), group_terms_.end());
    std::vector<Tokens> shown;
    for (const auto* uses : {&items_, &other_uses_}) {
      for (const Tokens use : *uses) {
        const std::vector<Tokens> inputs = use.back().is("*") ? std::vector{use} : inputs_of(use, core_, wholes);
        std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(shown),
                     [&](Tokens input) { return uses == &items_ || !is_window_alias(input); });
      }
    }
    shown.insert(shown.end(), sorted_group_terms_.begin(), sorted_group_terms_.end());
    static const std::vector<Token> everything = tokenize("*");
    if (std::count_if(calls_.begin(), calls_.end(), [&](const Call& c) { return depends_on_peer_order(c); }) > 1) {
      shown = {everything};
    }
    const auto varies = [&core = core_, shown, keys](const Bindings& bindings) {
      return fmt::format("reweave_varies({}) OVER ({}{})", argument_list(shown, core, bindings),
                         keys.empty() ? "" : "PARTITION BY ", argument_list(keys, core, bindings));
    };
    doubt_varying("rows that tie in this window may come in any order", call.whole, varies, Having::kept);
  }

  bool is_window_alias(Tokens input) const {
    const auto item = aliased_item(input, core_);
    const std::vector<Call> calls = item ? calls_in(items_[*item]) : std::vector<Call>{};
    return std::any_of(calls.begin(), calls.end(), std::mem_fn(&Call::is_window));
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

/// Whether a representative of equal rows is only shown, or sorted as it was compared.
Harmless harmless_in_output(const Select& select) {
  for (const OrderTerm& term : select.order_by) {
    if (!whole_number(term.expression) && !is_column(term.expression)) return Harmless::nothing;
  }
  return select.use == Select::Use::result ? Harmless::spelling : Harmless::nothing;
}

Doubt doubt_duplicates(Tokens clause, std::function<std::string(std::size_t width)> rows, Harmless harmless) {
  return {{std::string(respelled_reason), std::string(text_of(clause))},
          [rows = std::move(rows), harmless](const Bindings& bindings) {
            const std::string test =
                fmt::format("GROUP BY {0} HAVING reweave_varies({0})", column_list(bindings.width));
            return name_columns(rows(bindings.width), bindings.width) +
                   rows_where("SELECT * FROM reweave_rows", test, harmless);
          }};
}

/// The arms, each after `set_operator`.
std::string arms_after(std::string_view set_operator, const Select& select) {
  std::string arms;
  for (const Core& core : select.cores) arms += fmt::format(" {} {}", set_operator, text_of(core.whole));
  return arms;
}

/// As a compound's first arm, this lends the rest no affinity, so 1 and 1.0 stay apart.
std::string no_rows(std::size_t width) {
  return fmt::format("SELECT {} WHERE 0", fmt::join(std::vector<std::string_view>(width, "NULL"), ", "));
}

/// A query for the sets of like-spelled rows of which a UNION of the arms keeps fewer than there are spellings.
/// Each column may take its collation from another arm, so only SQLite's own UNION compares as the compound does.
std::string merged_spellings(const Select& select, std::size_t width, Harmless harmless) {
  std::vector<std::string> any_spelling;
  std::vector<std::string> exact_spelling;
  for (std::size_t i = 0; i < width; ++i) {
    any_spelling.push_back(fmt::format("iif(typeof(c{0}) = 'text', lower(rtrim(c{0})), c{0})", i));
    exact_spelling.push_back(fmt::format("quote(c{})", i));
  }
  const std::string nulls = no_rows(width);
  const std::string counted =
      fmt::format("SELECT *, 1 AS reweave_count FROM reweave_rows GROUP BY {} UNION ALL SELECT *, -1 FROM ({}{})",
                  fmt::join(exact_spelling, ", "), nulls, arms_after("UNION", select));
  // WHERE comes first, since `reweave_varies` notes every spelling that it sees.
  return name_columns(nulls + arms_after("UNION ALL", select), width) +
         rows_where(fmt::format("SELECT *, sum(reweave_count) OVER (PARTITION BY {}) AS reweave_merged FROM ({})",
                                fmt::join(any_spelling, ", "), counted),
                    fmt::format("WHERE reweave_merged GROUP BY {} HAVING reweave_varies({})",
                                fmt::join(any_spelling, ", "), column_list(width)),
                    harmless);
}

/// Whether UNION, INTERSECT or EXCEPT comes before this arm.
bool removes_duplicates(const Core& core) { return core.set_operator.size() == 1; }

void doubt_set_operators(const Select& select, std::vector<Doubt>& doubts) {
  const auto first = std::find_if(select.cores.begin(), select.cores.end(), removes_duplicates);
  if (first == select.cores.end()) return;
  const Harmless harmless = harmless_in_output(select);
  doubts.push_back(
      {{std::string(respelled_reason), std::string(text_of(first->set_operator))},
       [&select, harmless](const Bindings& bindings) { return merged_spellings(select, bindings.width, harmless); }});
  // As a subquery, the compound may instead have one arm's collations and affinities throughout.
  for (const Core& core : select.cores) {
    std::string rows = fmt::format("SELECT * FROM (SELECT * FROM ({}) LIMIT 0){}", text_of(core.whole),
                                   arms_after("UNION ALL", select));
    doubts.push_back(doubt_duplicates(first->set_operator, [rows](std::size_t) { return rows; }, harmless));
  }
}

/// A query that has a row if storing the arms' rows under the first one's affinities would turn a REAL into an integer,
/// a number into text, or text into a number. An integer under REAL affinity is read as a REAL under any plan.
std::string changed_by_storing(const Select& select, std::size_t width) {
  std::vector<std::string> counts;
  std::vector<std::string> changes;
  for (std::size_t i = 0; i < width; ++i) {
    counts.push_back(
        fmt::format("total(typeof(c{0}) = 'integer') AS integers{0}, total(typeof(c{0}) = 'text') AS texts{0}", i));
    changes.push_back(fmt::format("stored.integers{0} > raw.integers{0} OR stored.texts{0} <> raw.texts{0}", i));
  }
  const std::string arms = arms_after("UNION ALL", select);
  return fmt::format(
      "SELECT 1 FROM (WITH reweave_rows({0}) AS MATERIALIZED ({1}) SELECT {3} FROM reweave_rows) AS stored, "
      "({2}SELECT {3} FROM reweave_rows) AS raw WHERE {4}",
      column_list(width), arms.substr(std::string_view(" UNION ALL").size()),
      name_columns(no_rows(width) + arms, width), fmt::join(counts, ", "), fmt::join(changes, " OR "));
}

/// SQLite's own plan decides whether it stores a derived table. That shows only where a value does not suit its
/// column's affinity, as after a CAST to NUMERIC or in a compound's later arm.
void doubt_affinity(const Select& select, std::vector<Doubt>& doubts) {
  if (select.use != Select::Use::table || !has_word(select.body, {"cast", "union", "intersect", "except"})) return;
  doubts.push_back({{"SQLite's plan decides whether this derived table's affinity converts a value",
                     std::string(text_of(select.body))},
                    [&select](const Bindings& bindings) { return changed_by_storing(select, bindings.width); }});
}

/// Two bugs of SQLite 3.40 that leave the answer in doubt whatever the data.
void doubt_misplaced_distinct(const Select& select, std::vector<Doubt>& doubts) {
  const auto doubt = [&](std::string reason) {
    doubts.push_back({{std::move(reason), std::string(text_of(select.body))},
                      [](const Bindings&) { return std::string("SELECT 1"); }});
  };
  const bool gives_one_value = select.use == Select::Use::exists || select.use == Select::Use::scalar;
  if (gives_one_value && std::ranges::any_of(select.cores, &Core::distinct) && !select.offset.empty()) {
    doubt("SQLite miscounts the OFFSET of such a subquery with DISTINCT");
  }
  const auto is_recollated = [](const OrderTerm& term) {
    return without_collate(term.expression).size() < term.expression.size();
  };
  const Core& last = select.cores.back();
  if (last.distinct && !removes_duplicates(last) && std::ranges::any_of(select.cores, removes_duplicates) &&
      std::ranges::any_of(select.order_by, is_recollated)) {
    doubt("SQLite applies the last arm's DISTINCT to all of such a compound");
  }
}

/// A query for the sets of tying rows that differ, and that a cut at either end of the kept rows would split.
std::string split_ties(const Select& select, const Bindings& bindings) {
  const std::optional<KeyedSelect> keyed = with_sort_keys(select, bindings);
  if (!keyed) return "SELECT 1";
  std::string peers = "0 + 0";
  std::string order = "0 + 0";
  for (std::size_t i = 0; i < keyed->keys.size(); ++i) {
    const SortKey& key = keyed->keys[i];
    const std::string term =
        fmt::format(", c{}{}{}", key.column, key.collation.empty() ? "" : " COLLATE ", key.collation);
    peers += term;
    order += fmt::format("{} {}", term, text_of(select.order_by[i].direction));
  }
  const std::string begin = fmt::format("max(0, 0 + ({}))", select.offset.empty() ? "0" : text_of(select.offset));
  const std::string_view count = select.use == Select::Use::scalar ? "1" : text_of(select.limit);
  return name_columns(keyed->sql, keyed->width) +
         fmt::format(
             "SELECT 1 FROM (SELECT rank() OVER (ORDER BY {0}) AS reweave_first, count(*) OVER peers AS reweave_count, "
             "reweave_varies({1}) OVER peers AS reweave_value FROM reweave_rows WINDOW peers AS (PARTITION BY {2})) "
             "WHERE reweave_value AND ({4}) <> 0 AND ({3} - reweave_first BETWEEN 0 AND reweave_count - 2 "
             "OR ({4}) > 0 AND {3} + ({4}) - reweave_first BETWEEN 0 AND reweave_count - 2)",
             order, column_list(bindings.width), peers, begin, count);
}

}  // namespace

std::vector<Doubt> list_doubts(const Select& select) {
  std::vector<Doubt> doubts;
  const bool gives_all_rows = select.use == Select::Use::table || select.use == Select::Use::list;
  const bool is_cut = select.use == Select::Use::scalar || (gives_all_rows && !select.limit.empty());
  if (is_cut && select.limit.empty()) {
    doubts.push_back({{"the subquery has several rows, and any may be its value", std::string(text_of(select.body))}});
  } else if (is_cut) {
    doubts.push_back({{"no ORDER BY settles which rows this limit keeps",
                       std::string(text_of(select.whole.subspan(select.unlimited.size())))}});
  }
  if (is_cut) doubts.back().witness = [&select](const Bindings& bindings) { return split_ties(select, bindings); };

  doubt_misplaced_distinct(select, doubts);
  for (const Core& core : select.cores) {
    CoreDoubts(select, core, doubts).list();
    if (!core.distinct) continue;
    std::string rows = replaced(core.whole, core.whole.subspan(1, 1), "ALL");
    doubts.push_back(doubt_duplicates(
        core.whole.first(2), [rows](std::size_t) { return rows; },
        select.cores.size() == 1 ? harmless_in_output(select) : Harmless::nothing));
  }
  doubt_set_operators(select, doubts);
  doubt_affinity(select, doubts);
  return doubts;
}

}  // namespace reweave::props
