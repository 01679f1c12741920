// The choices among whole rows: which of several equal ones stands for them, and which a LIMIT or a scalar keeps.

#include "props/oracle/contract/sites.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "props/text/terms.h"

namespace reweave::props {
namespace {

using enum Freedom::Kind;

Freedom because(Freedom::Kind kind, std::string_view reason, Tokens clause) {
  return {kind, {std::string(reason), std::string(text_of(clause))}};
}

Site distinct_site(const Core& core) {
  return {Site::Stage::arm,
          {core.whole},
          because(respelled, respelled_reason, core.whole.first(2)),
          [&core](const Bindings& bindings) {
            return name_columns(replaced(core.whole, core.whole.subspan(1, 1), "ALL"), bindings.width) +
                   std::format("SELECT reweave_pool({0}) AS reweave_value FROM reweave_rows GROUP BY {0}",
                               column_list(bindings.width));
          }};
}

/// Each column may take its collation from another arm, so only SQLite's own UNION compares as the compound does. The
/// pools are the sets of like-spelled rows of which that keeps fewer than there are spellings.
Site merge_site(const Select& select, Tokens set_operator) {
  return {Site::Stage::merge,
          {select.body},
          because(respelled, respelled_reason, set_operator),
          [&select](const Bindings& bindings) {
            const std::size_t width = bindings.width;
            return name_columns(plain_arms(select, "UNION ALL", width), width) +
                   std::format(
                       "SELECT reweave_pool({}) FILTER (WHERE reweave_input) AS reweave_value FROM "
                       "(SELECT *, 1 AS reweave_input FROM reweave_rows UNION ALL SELECT *, 0 FROM ({})) "
                       "GROUP BY {} HAVING count(DISTINCT {}) > total(NOT reweave_input)",
                       column_list(width), plain_arms(select, "UNION", width), column_list(width, any_spelling_pattern),
                       column_list(width, "quote(c{0})", " || ',' || "));
          }};
}

/// An aggregate of an arm's columns belongs to the arm even from a subquery. The arm then has a row though none pass.
Site outer_aggregate_site(const Core& core, Tokens item) {
  constexpr std::string_view reason =
      "a subquery aggregates the rows of the query around it, and any may supply the other values";
  return {Site::Stage::arm, {core.whole}, because(unknown, reason, item), [&core](const Bindings& bindings) {
            return std::format("SELECT reweave_pool({}) AS reweave_value FROM ({}), (VALUES (0), (1)) AS reweave_two",
                               column_list(bindings.width, "reweave_two.column1"),
                               core.where.empty()
                                   ? replaced(core.whole, core.from, std::format("{} WHERE 0", text_of(core.from)))
                                   : replaced(core.whole, core.where, " 0 "));
          }};
}

/// The rows that a scalar subquery or an inner LIMIT keeps.
class Cut {
 public:
  explicit Cut(const Select& select)
      : select_(select),
        skipped_(std::format("max(0, 0 + ({}))", select.offset.empty() ? "0" : text_of(select.offset))),
        kept_(std::format("(0 + ({}))", select.limit.empty() ? "-1" : text_of(select.limit))) {
    if (select.use == Select::Use::scalar) kept_ = std::format("({} <> 0)", kept_);
  }

  /// `items` of each kept row. Its `reweave_value` is the pool of the rows that it ties with, if some are not kept.
  std::string kept_rows(const Bindings& bindings, std::string_view items) const {
    std::optional<KeyedSelect> keyed = with_sort_keys(select_, bindings);
    if (!keyed) throw SqliteError("a sort key is not among the columns");
    std::string peers = "0 + 0";
    std::string order = "0 + 0";
    for (const auto& [key, term] : std::views::zip(keyed->keys, select_.order_by)) {
      peers += std::format(", c{}{}", key.column, key.collate_clause());
      order += std::format(", c{}{} {}", key.column, key.collate_clause(), text_of(term.direction));
    }
    return name_columns(keyed->sql, keyed->width) +
           std::format(
               "SELECT {0} FROM (SELECT *, row_number() OVER sorted AS reweave_turn, "
               "iif(rank() OVER sorted <= {1} OR {2} >= 0 AND count(*) OVER sorted > {1} + {2}, "
               "reweave_pool({3}) OVER (PARTITION BY {4}), NULL) AS reweave_value "
               "FROM reweave_rows WINDOW sorted AS (ORDER BY {5})) "
               "WHERE reweave_turn > {1} AND ({2} < 0 OR reweave_turn <= {1} + {2})",
               items, skipped_, kept_, column_list(bindings.width), peers, order);
  }

  /// The first arm keeps the names and affinities of the columns.
  std::string with_picks(const Site& site) const {
    std::vector<std::string> items;
    for (std::size_t i = 0; i < site.bindings.width; ++i) {
      items.push_back(site.open.contains(i) ? std::format("reweave_pick(c{0}, reweave_value, {0}, reweave_turn)", i)
                                            : std::format("c{}", i));
    }
    return std::format("SELECT * FROM ({}) WHERE 0 UNION ALL SELECT * FROM ({})", text_of(select_.body),
                       kept_rows(site.bindings, std::format("{:n:}", items)));
  }

  /// A pool in which every column varies, if the cut drops a row and a DISTINCT row has several hidden sort keys.
  std::string rows_with_several_keys(const Bindings& bindings) const {
    const std::optional<KeyedSelect> keyed = with_sort_keys(select_, bindings);
    if (!keyed || keyed->width == bindings.width) return "SELECT NULL AS reweave_value";
    return name_columns(keyed->sql, keyed->width) +
           std::format(
               "SELECT reweave_pool({}) AS reweave_value FROM (VALUES (0), (1)) AS reweave_two, "
               "(SELECT count(*) AS reweave_keys, count(*) OVER () AS reweave_count FROM reweave_rows GROUP BY {}) "
               "WHERE reweave_keys > 1 AND reweave_count > 1 AND ({} > 0 OR {} BETWEEN 1 AND reweave_count - 1)",
               column_list(bindings.width, "reweave_two.column1"), column_list(bindings.width), skipped_, kept_);
  }

 private:
  const Select& select_;
  std::string skipped_;
  std::string kept_;
};

void add_cut_sites(const Select& select, std::vector<Site>& sites) {
  const Cut cut(select);
  Freedom freedom = select.limit.empty()
                        ? because(picked, "the subquery has several rows, and any may be its value", select.body)
                        : because(picked, "no ORDER BY settles which rows this limit keeps",
                                  select.whole.subspan(select.unlimited.size()));
  sites.push_back({Site::Stage::cut,
                   {select.body},
                   freedom,
                   [cut](const Bindings& bindings) { return cut.kept_rows(bindings, "reweave_value"); },
                   [cut](const Site& site, std::size_t) { return cut.with_picks(site); }});
  if (!select.cores[0].distinct) return;
  freedom.kind = unknown;
  sites.push_back({Site::Stage::cut, {select.body}, freedom, [cut](const Bindings& bindings) {
                     return cut.rows_with_several_keys(bindings);
                   }});
}

}  // namespace

std::vector<Site> list_sites(const Select& select) {
  std::vector<Site> sites;
  for (const Core& core : select.cores) {
    add_expression_sites(select, core, sites);
    const auto may_aggregate = std::ranges::find_if(core.items, [](const SelectItem& item) {
      return has_word(item.expression, {"select", "values"}) &&
             has_word(item.expression, {"count", "sum", "total", "avg", "min", "max", "group_concat"});
    });
    if (may_aggregate != core.items.end() && !core.from.empty() && !is_grouped(select, core)) {
      sites.push_back(outer_aggregate_site(core, may_aggregate->expression));
    }
    if (core.distinct) sites.push_back(distinct_site(core));
  }
  const auto merging = std::ranges::find_if(select.cores, &Core::removes_duplicates);
  if (merging != select.cores.end()) sites.push_back(merge_site(select, merging->set_operator));
  if (select.is_cut()) add_cut_sites(select, sites);
  return sites;
}

}  // namespace reweave::props
