#include "engine/sql/syntax/dialects.h"

#include <algorithm>
#include <utility>

#include "engine/data/collation.h"

namespace reweave::engine::syntax {
namespace {

/// Two tokens in a row. An empty spelling stands for any token.
struct HabitPattern {
  std::string_view first;
  std::string_view second;
  std::string_view advice;
  /// The words of a habit often pass for names, so parsing may stop this many tokens after its first.
  std::size_t reach = 3;
};

constexpr std::string_view top_advice = "TOP is T-SQL; end the query with LIMIT n";
constexpr std::string_view fetch_advice = "SQLite has no FETCH, and no OFFSET without LIMIT; write LIMIT n OFFSET m";
constexpr std::string_view apply_advice = "APPLY is T-SQL; write a join or a correlated subquery";
constexpr std::string_view join_hint_advice = "a hint inside a join is T-SQL; end the query with OPTION (HASH JOIN)";

constexpr HabitPattern habit_patterns[] = {
    {"SELECT", "TOP", top_advice, 7},
    {"DISTINCT", "TOP", top_advice, 7},
    {"ISNULL", "(", "ISNULL(a, b) is T-SQL; write ifnull(a, b)"},
    {"LEFT", "(", "LEFT(s, n) is T-SQL; write substr(s, 1, n)"},
    {"RIGHT", "(", "RIGHT(s, n) is T-SQL; write substr(s, -n)"},
    {"TRY_CAST", "(", "TRY_CAST is T-SQL; write CAST, which never fails"},
    {"CROSS", "APPLY", apply_advice},
    {"OUTER", "APPLY", apply_advice},
    {"WITH", "(", "table hints such as WITH (NOLOCK) are T-SQL; leave them out"},
    {"(", "MAX", "a length of MAX is T-SQL; write TEXT or BLOB"},
    {"HASH", "JOIN", join_hint_advice},
    {"MERGE", "JOIN", join_hint_advice},
    {"LOOP", "JOIN", join_hint_advice},
    {"FETCH", "FIRST", fetch_advice},
    {"FETCH", "NEXT", fetch_advice},
    {"OFFSET", "", fetch_advice, 0},
    {"::", "", "x::type is PostgreSQL; write CAST(x AS type)"},
    {"ILIKE", "", "ILIKE is PostgreSQL; write LIKE, which ignores ASCII case"},
    {"EXTRACT", "(", "SQLite has no EXTRACT; write CAST(strftime('%Y', d) AS INTEGER)"},
    {"SUBSTRING", "(", "SQLite has no SUBSTRING(s FROM a FOR n); write substr(s, a, n)"},
    {"INTERVAL", "", "SQLite has no INTERVAL; write date(d, '+1 day')"},
    {"ANY", "(", "SQLite has no ANY; write IN or EXISTS"},
    {"ALL", "(", "SQLite has no ALL (subquery), and no parentheses around an arm of UNION ALL"},
};

constexpr std::pair<std::string_view, std::string_view> foreign_functions[] = {
    {"charindex", "instr(text, sought)"},
    {"concat", "a || b"},
    {"convert", "CAST(x AS type)"},
    {"count_big", "count(...)"},
    {"datalength", "length(CAST(x AS BLOB))"},
    {"dateadd", "date(d, '+1 day')"},
    {"datediff", "julianday(b) - julianday(a)"},
    {"datepart", "strftime(format, d)"},
    {"day", "CAST(strftime('%d', d) AS INTEGER)"},
    {"getdate", "the date as a literal"},
    {"greatest", "max(a, b)"},
    {"least", "min(a, b)"},
    {"len", "length(x)"},
    {"month", "CAST(strftime('%m', d) AS INTEGER)"},
    {"nvl", "ifnull(a, b)"},
    {"string_agg", "group_concat(x, separator)"},
    {"top", "LIMIT n at the end of the query"},
    {"year", "CAST(strftime('%Y', d) AS INTEGER)"},
};

}  // namespace

std::optional<ForeignHabit> find_foreign_habit(std::span<const Token> tokens, std::size_t stopped) {
  for (const auto& [first, second, advice, reach] : habit_patterns) {
    for (std::size_t at = stopped - std::min(stopped, reach); at <= stopped && at + 1 < tokens.size(); ++at) {
      if (!tokens[at].is(first) || !(second.empty() || tokens[at + 1].is(second))) continue;
      return ForeignHabit{tokens[advice == top_advice ? at + 1 : at].offset, advice};
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> sqlite_spelling_of(std::string_view function) {
  for (const auto& [name, spelling] : foreign_functions) {
    if (same_name(name, function)) return spelling;
  }
  return std::nullopt;
}

}  // namespace reweave::engine::syntax
