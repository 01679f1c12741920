// Doubts about DISTINCT and the arms of a compound.

#include <algorithm>
#include <format>
#include <ranges>

#include "props/oracle/latitude/doubts/kinds.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

/// Whether a representative of equal rows is only shown, or sorted as it was compared.
Harmless harmless_in_output(const Select& select) {
  for (const OrderTerm& term : select.order_by) {
    if (!whole_number(term.expression) && !is_column(term.expression)) return Harmless::nothing;
  }
  return select.use == Select::Use::result ? Harmless::spelling : Harmless::nothing;
}

Doubt doubt_duplicates(Tokens clause, std::string rows, Harmless harmless) {
  return {{std::string(respelled_reason), std::string(text_of(clause))},
          [rows = std::move(rows), harmless](const Bindings& bindings) {
            const std::string test =
                std::format("GROUP BY {0} HAVING reweave_varies({0})", column_list(bindings.width));
            return name_columns(rows, bindings.width) + rows_where("SELECT * FROM reweave_rows", test, harmless);
          }};
}

/// The arms, each after `set_operator`.
std::string arms_after(std::string_view set_operator, const Select& select) {
  std::string arms;
  for (const Core& core : select.cores) arms += std::format(" {} {}", set_operator, text_of(core.whole));
  return arms;
}

/// As a compound's first arm, this lends the rest no affinity, so 1 and 1.0 stay apart.
std::string no_rows(std::size_t width) {
  return std::format("SELECT {:n:} WHERE 0", std::vector<std::string_view>(width, "NULL"));
}

/// A query for the sets of like-spelled rows of which a UNION of the arms keeps fewer than there are spellings.
/// Each column may take its collation from another arm, so only SQLite's own UNION compares as the compound does.
/// Only the spellings of `watched` count.
std::string merged_spellings(const Select& select, std::size_t width, std::string_view watched, Harmless harmless) {
  std::vector<std::string> any_spelling;
  std::vector<std::string> exact_spelling;
  for (std::size_t i = 0; i < width; ++i) {
    any_spelling.push_back(std::format("iif(typeof(c{0}) = 'text', lower(rtrim(c{0})), c{0})", i));
    exact_spelling.push_back(std::format("quote(c{})", i));
  }
  const std::string nulls = no_rows(width);
  const std::string counted =
      std::format("SELECT *, 1 AS reweave_count FROM reweave_rows GROUP BY {:n:} UNION ALL SELECT *, -1 FROM ({}{})",
                  exact_spelling, nulls, arms_after("UNION", select));
  // WHERE comes first, since `reweave_varies` notes every spelling that it sees.
  return name_columns(nulls + arms_after("UNION ALL", select), width) +
         rows_where(std::format("SELECT *, sum(reweave_count) OVER (PARTITION BY {:n:}) AS reweave_merged FROM ({})",
                                any_spelling, counted),
                    std::format("WHERE reweave_merged GROUP BY {:n:} HAVING reweave_varies({})", any_spelling, watched),
                    harmless);
}

/// The columns, with NULL for all but text.
std::string texts_only(std::size_t width) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < width; ++i) texts.push_back(std::format("iif(typeof(c{0}) = 'text', c{0}, NULL)", i));
  return std::format("{:n:}", texts);
}

/// A query that has a row if storing the arms' rows under the first one's affinities would turn a REAL into an integer,
/// a number into text, or text into a number. An integer under REAL affinity is read as a REAL under any plan.
std::string changed_by_storing(const Select& select, std::size_t width) {
  std::vector<std::string> counts;
  std::vector<std::string> changes;
  for (std::size_t i = 0; i < width; ++i) {
    counts.push_back(
        std::format("total(typeof(c{0}) = 'integer') AS integers{0}, total(typeof(c{0}) = 'text') AS texts{0}", i));
    changes.push_back(std::format("stored.integers{0} > raw.integers{0} OR stored.texts{0} <> raw.texts{0}", i));
  }
  std::vector<std::string_view> sources;
  for (const Core& core : select.cores) {
    if (!has_word(core.set_operator, {"except", "intersect"})) sources.push_back(text_of(core.whole));
  }
  const std::string arms =
      std::ranges::to<std::string>(std::views::join_with(sources, std::string_view(" UNION ALL ")));
  return std::format(
      "SELECT 1 FROM (WITH reweave_rows({0}) AS MATERIALIZED ({1}) SELECT {3} FROM reweave_rows) AS stored, "
      "({2}SELECT {3} FROM reweave_rows) AS raw WHERE {4}",
      column_list(width), arms, name_columns(no_rows(width) + " UNION ALL " + arms, width),
      std::format("{:n:}", counts),
      std::ranges::to<std::string>(std::views::join_with(changes, std::string_view(" OR "))));
}

}  // namespace

void doubt_distinct(const Select& select, const Core& core, std::vector<Doubt>& doubts) {
  if (!core.distinct) return;
  std::string rows = replaced(core.whole, core.whole.subspan(1, 1), "ALL");
  doubts.push_back(doubt_duplicates(core.whole.first(2), std::move(rows),
                                    select.cores.size() == 1 ? harmless_in_output(select) : Harmless::nothing));
}

void doubt_set_operators(const Select& select, std::vector<Doubt>& doubts) {
  const auto first = std::ranges::find_if(select.cores, &Core::removes_duplicates);
  if (first == select.cores.end()) return;
  const Harmless harmless = harmless_in_output(select);
  doubts.push_back({{std::string(respelled_reason), std::string(text_of(first->set_operator))},
                    [&select, harmless](const Bindings& bindings) {
                      return merged_spellings(select, bindings.width, column_list(bindings.width), harmless);
                    }});
  if (!select.order_by.empty() && !select.cores.back().removes_duplicates()) {
    doubts.push_back({{"SQLite may sort such a compound by one collation, and drop its duplicates by another",
                       std::string(text_of(first->set_operator))},
                      [&select](const Bindings& bindings) {
                        return merged_spellings(select, bindings.width, texts_only(bindings.width), Harmless::nothing);
                      }});
  }
  // As a subquery, the compound may instead have one arm's collations and affinities throughout.
  for (const Core& core : select.cores) {
    std::string rows = std::format("SELECT * FROM (SELECT * FROM ({}) LIMIT 0){}", text_of(core.whole),
                                   arms_after("UNION ALL", select));
    doubts.push_back(doubt_duplicates(first->set_operator, std::move(rows), harmless));
  }
}

void doubt_affinity(const Select& select, std::vector<Doubt>& doubts) {
  if (select.use != Select::Use::table || !has_word(select.body, {"cast", "union", "intersect", "except"})) return;
  doubts.push_back({{"SQLite's plan decides whether this derived table's affinity converts a value",
                     std::string(text_of(select.body))},
                    [&select](const Bindings& bindings) { return changed_by_storing(select, bindings.width); }});
}

void doubt_misplaced_distinct(const Select& select, std::vector<Doubt>& doubts) {
  const auto doubt = [&](std::string reason) {
    doubts.push_back({{std::move(reason), std::string(text_of(select.body))},
                      [](const Bindings&) { return std::string("SELECT 1"); }});
  };
  const bool gives_one_value = select.use == Select::Use::exists || select.use == Select::Use::scalar;
  if (gives_one_value && std::ranges::any_of(select.cores, &Core::distinct) && !select.offset.empty()) {
    doubt("SQLite miscounts the OFFSET of such a subquery with DISTINCT");
  }
  const Core& last = select.cores.back();
  if (last.distinct && !last.removes_duplicates() && select.is_recollated_set()) {
    doubt("SQLite applies the last arm's DISTINCT to all of such a compound");
  }
}

}  // namespace reweave::props
