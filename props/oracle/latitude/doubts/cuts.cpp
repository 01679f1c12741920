// Doubts about which rows a subquery keeps, by its LIMIT or as a scalar.

#include <format>

#include "props/oracle/latitude/doubts/kinds.h"

namespace reweave::props {
namespace {

std::string rows_skipped(const Select& select) {
  return std::format("max(0, 0 + ({}))", select.offset.empty() ? "0" : text_of(select.offset));
}

/// Negative for all.
std::string rows_kept(const Select& select) {
  return select.use == Select::Use::scalar ? "1" : std::format("0 + ({})", text_of(select.limit));
}

/// A query for the sets of tying rows that differ, and that a cut at either end of the kept rows would split.
std::string split_ties(const Select& select, const Bindings& bindings) {
  const std::optional<KeyedSelect> keyed = with_sort_keys(select, bindings);
  if (!keyed) return "SELECT 1";
  std::string peers = "0 + 0";
  std::string order = "0 + 0";
  for (std::size_t i = 0; i < keyed->keys.size(); ++i) {
    const SortKey& key = keyed->keys[i];
    const std::string term = std::format(", c{}{}", key.column, key.collate_clause());
    peers += term;
    order += std::format("{} {}", term, text_of(select.order_by[i].direction));
  }
  return name_columns(keyed->sql, keyed->width) +
         std::format(
             "SELECT 1 FROM (SELECT rank() OVER (ORDER BY {0}) AS reweave_first, count(*) OVER peers AS reweave_count, "
             "reweave_varies({1}) OVER peers AS reweave_value FROM reweave_rows WINDOW peers AS (PARTITION BY {2})) "
             "WHERE reweave_value AND ({4}) <> 0 AND ({3} - reweave_first BETWEEN 0 AND reweave_count - 2 "
             "OR ({4}) > 0 AND {3} + ({4}) - reweave_first BETWEEN 0 AND reweave_count - 2)",
             order, column_list(bindings.width), peers, rows_skipped(select), rows_kept(select));
}

/// A query for the distinct rows that have several values of a sort key which they do not show, if the cut drops any.
std::string rows_with_several_keys(const Select& select, const Bindings& bindings) {
  const std::optional<KeyedSelect> keyed = with_sort_keys(select, bindings);
  if (!keyed || keyed->width == bindings.width) return "SELECT 1 WHERE 0";
  return name_columns(keyed->sql, keyed->width) +
         std::format(
             "SELECT 1 FROM (SELECT count(*) AS reweave_keys, count(*) OVER () AS reweave_count FROM reweave_rows "
             "GROUP BY {}) "
             "WHERE reweave_keys > 1 AND reweave_count > 1 AND ({} > 0 OR ({}) BETWEEN 1 AND reweave_count - 1)",
             column_list(bindings.width), rows_skipped(select), rows_kept(select));
}

}  // namespace

void doubt_cut(const Select& select, std::vector<Doubt>& doubts) {
  const bool gives_all_rows = select.use == Select::Use::table || select.use == Select::Use::list;
  if (select.use != Select::Use::scalar && (!gives_all_rows || select.limit.empty())) return;
  const Inconclusive cause =
      select.limit.empty()
          ? Inconclusive{"the subquery has several rows, and any may be its value", std::string(text_of(select.body))}
          : Inconclusive{"no ORDER BY settles which rows this limit keeps",
                         std::string(text_of(select.whole.subspan(select.unlimited.size())))};
  doubts.push_back({cause, [&select](const Bindings& bindings) { return split_ties(select, bindings); }});
  if (!select.cores[0].distinct) return;
  doubts.push_back({cause, [&select](const Bindings& bindings) { return rows_with_several_keys(select, bindings); }});
}

}  // namespace reweave::props
