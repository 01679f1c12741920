#include "props/oracle/sqlite_doubts.h"

#include <sqlite3.h>

#include <algorithm>
#include <format>
#include <ranges>

#include "props/sqlite/step_limit.h"
#include "props/text/terms.h"

namespace reweave::props {
namespace {

using std::ranges::any_of;

bool is_rowid(const Token& token) { return token.key == "rowid" || token.key == "oid" || token.key == "_rowid_"; }

/// Whether `select` is a derived table, and a rowid may be taken for its own.
bool may_lend_a_rowid(const Select& select, const Survey& survey) {
  const Tokens all = survey.tokens();
  const auto names_derived_table = [&](const Token& token) {
    const auto is_named = [&](Tokens table) { return table[0].key == token.key; };
    return token.is(")") ||
           any_of(survey.selects(), [&](const Select& each) { return any_of(each.common_tables, is_named); });
  };
  const auto may_be_derived = [&](const Token& qualifier) {
    return names_derived_table(qualifier) || any_of(std::views::adjacent<3>(all), [&](const auto& three) {
             const auto& [table, as, alias] = three;
             return alias.key == qualifier.key && names_derived_table(as.is("as") ? table : as);
           });
  };
  return select.use == Select::Use::table && any_of(std::views::adjacent<3>(all), [&](const auto& three) {
           const auto& [qualifier, dot, name] = three;
           return (is_rowid(dot) && !qualifier.is(".")) ||
                  (is_rowid(name) && (!dot.is(".") || may_be_derived(qualifier)));
         });
}

/// Whether a part of `condition` reads no table of `from`.
bool has_constant_conjunct(Tokens condition, const Core& core) {
  const auto is_own_column = [&](Tokens input) {
    const auto declares = [&](const auto& pair) {
      return std::get<0>(pair).key == input[0].key && !std::get<1>(pair).is(".");
    };
    return is_column(input) && (input.size() == 1 || any_of(std::views::pairwise(core.from), declares));
  };
  const std::vector<Tokens> parts = split(unwrapped(condition), "and");
  const auto is_open_range = [](Tokens part) { return find_keyword(part, {"between"}) < part.size(); };
  if (parts.size() == 1 || (parts.size() == 2 && is_open_range(parts[0])))
    return !any_of(inputs_of(condition, core, {}), is_own_column) || text_of(condition).contains("()");
  return any_of(parts, [&](Tokens part) { return has_constant_conjunct(part, core); });
}

bool has_constant_condition_and_right_join(const Select& select, const Survey& survey) {
  return has_word(survey.tokens(), {"right", "full"}) && any_of(select.cores, [](const Core& core) {
           for (std::size_t i = 0; i < core.from.size(); ++i) {
             const Tokens rest = core.from.subspan(i + 1);
             const std::size_t end =
                 find_keyword(rest, {",", ")", "join", "natural", "inner", "cross", "left", "right", "full"});
             if (core.from[i].is("on") && has_constant_conjunct(rest.first(end), core)) return true;
           }
           return false;
         });
}

/// Whether `test`, which follows `value`, is an IN that looks it up in an index under some affinity.
bool may_convert(Tokens value, Tokens test) {
  if (test.size() < 2 || !test[0].is("in")) return false;
  if (!test[1].is("(") || opens_subquery(test, 1)) return true;
  // A list lends no affinity, and a short one gets no index.
  return is_column(value) && split(inside(test, 1), ",").size() > 2;
}

/// Whether a grouped arm looks a value up with IN, and uses it again.
bool looks_up_a_groups_value(const Select& select, const Survey&) {
  return any_of(select.cores, [&](const Core& core) {
    std::vector<Tokens> values = inputs_of(core.having, core, {});
    for (const SelectItem& item : core.items) values.append_range(inputs_of(item.expression, core, {}));
    for (const OrderTerm& term : select.order_by) values.append_range(inputs_of(term.expression, core, {}));
    return is_grouped(select, core) && any_of(values, [&](Tokens value) {
             const Tokens rest(value.data() + value.size(), select.whole.data() + select.whole.size());
             const auto next =
                 std::ranges::find_if_not(rest, [](const Token& token) { return token.is_any({")", "not"}); });
             const auto is_same = [&](Tokens other) {
               return other.back().key == value.back().key && other[0].key == value[0].key;
             };
             return may_convert(value, Tokens(next, rest.end())) &&
                    (aliased_item(value, core) || std::ranges::count_if(values, is_same) > 1);
           });
  });
}

/// Whether a sorted compound ends in UNION ALL, and an earlier operator has rows that some collation takes for one.
bool sorts_and_merges_spellings(const Select& select, const Survey& survey) {
  const bool has_shape = !select.order_by.empty() && !select.cores.back().removes_duplicates() &&
                         any_of(select.cores, &Core::removes_duplicates);
  return has_shape && survey.has_pools(select, [&](const Bindings& known) {
    return name_columns(plain_arms(select, "UNION ALL", known.width), known.width) +
           std::format("SELECT reweave_pool({}) AS reweave_value FROM reweave_rows GROUP BY {}",
                       column_list(known.width), column_list(known.width, any_spelling_pattern));
  });
}

/// Whether `expression` compares a window call, and holds a value that may have a collation or an affinity.
bool compares_a_window(Tokens expression, const Core& core) {
  const auto is_compared = [&](const Call& call) {
    if (!call.is_window()) return false;
    const std::string text = replaced(expression, call.whole, "0");
    const std::vector<Token> rest = tokenize(text);
    const bool has_typed_value = has_word(rest, {"cast", "collate"}) ||
                                 any_of(inputs_of(rest, core, {}), [](Tokens input) { return !call_at(input, 0); });
    return has_typed_value && has_word(rest, {"=", "==", "<>", "!=", "<", "<=", ">", ">=", "is", "in", "between",
                                              "case", "nullif", "min", "max"});
  };
  return any_of(calls_in(expression), is_compared);
}

bool sorts_by_a_compared_window(const Select& select, const Survey&) {
  return !select.order_by.empty() && any_of(select.cores, [&](const Core& core) {
    const auto compares = [&](const auto& term) { return compares_a_window(term.expression, core); };
    return any_of(select.order_by, compares) || any_of(core.items, compares);
  });
}

bool tests_a_null_test(const Select& select, const Survey& survey) {
  return has_word(survey.tokens(), {"over"}) && any_of(std::views::adjacent<3>(select.body), [](const auto& three) {
           const auto& [first, second, third] = three;
           return first.is("is") && (second.is("(") || (second.is("not") && third.is("(")));
         });
}

bool may_replace_nothing_in_a_number(const Select& select, const Survey&) {
  const auto is_text = [](Tokens value) {
    return value[0].is("cast") && value[1].extent + 1 == value.size() && value[value.size() - 2].is("text");
  };
  const auto is_filled_text = [](Tokens value) {
    return value.size() == 1 && value[0].text.starts_with('\'') && value[0].text.size() > 2;
  };
  return any_of(calls_in(select.body), [&](const Call& call) {
    return call.calls_any({"replace"}) && call.arguments.size() == 3 && !is_text(call.arguments[0]) &&
           !is_filled_text(call.arguments[1]);
  });
}

bool concatenates_over_a_window(const Select& select, const Survey&) {
  return any_of(calls_in(select.body),
                [](const Call& call) { return call.is_window() && call.calls_any({"group_concat"}); });
}

bool may_lag_forwards(const Select& select, const Survey&) {
  return any_of(calls_in(select.body), [](const Call& call) {
    return call.calls_any({"lag"}) && call.arguments.size() > 1 && !whole_number(call.arguments[1]);
  });
}

/// Whether the rows of a derived table change if they are stored, or a column mixes text and numbers.
bool depends_on_affinity(const Select& select, const Survey& survey) {
  if (select.use != Select::Use::table || (select.cores.size() == 1 && !has_word(select.body, {"cast"}))) return false;
  return survey.has_pools(select, [&](const Bindings& known) {
    const std::size_t width = known.width;
    std::string arms;
    for (const Core& core : select.cores)
      arms += std::format("{}{}", arms.empty() ? "" : " UNION ALL ", text_of(core.whole));
    const std::string counts = column_list(width, "total(typeof(c{0}) = 'integer'), total(typeof(c{0}) = 'text')");
    const std::string mixes =
        column_list(width, "max(typeof(c{0}) = 'text') AND max(typeof(c{0}) IN ('integer', 'real'))", " OR ");
    return std::format(
        "WITH reweave_rows({0}) AS ({1}), reweave_stored({0}) AS MATERIALIZED ({2}) "
        "SELECT reweave_pool(column1) AS reweave_value FROM (VALUES (0), (1)) WHERE "
        "(SELECT {3} FROM reweave_rows) <> (SELECT {3} FROM reweave_stored) OR {5} AND (SELECT {4} FROM reweave_rows)",
        column_list(width), plain_arms(select, "UNION ALL", width), arms, counts, mixes, int{select.cores.size() > 1});
  });
}

constexpr SqliteBug bugs[] = {
    {3'042'000, "a constant part of an ON loses the rows of a later RIGHT or FULL JOIN",
     "CREATE TABLE t AS SELECT 1 AS k; SELECT c.k FROM t a JOIN t b ON 0 RIGHT JOIN t c ON a.k", "(1)",
     has_constant_condition_and_right_join},
    {3'054'000, "IN converts a group's value in place",
     "CREATE TABLE t (a REAL); INSERT INTO t VALUES (10); "
     "SELECT max(rowid) IN (SELECT a FROM t), max(rowid) FROM t",
     "(0, 1)", looks_up_a_groups_value},
    {3'042'000, "beside a window, `a IS (b IS NULL)` is read as `a IS FALSE`",
     "CREATE TABLE t AS SELECT 3 AS k; SELECT max(k) OVER () FROM t WHERE k IS NOT (1 IS NOT NULL)", "(3)",
     tests_a_null_test},
    {3'045'000, "`replace` with an empty pattern gives a number that TEXT affinity does not convert",
     "CREATE TABLE t AS SELECT 1 AS k; SELECT replace(k, '', 'x') = CAST(k AS TEXT) FROM t", "(1)",
     may_replace_nothing_in_a_number},
    {3'053'000, "a row that holds a NULL gets no affinity before IN",
     "CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (2); SELECT (NULL, '2') IN (SELECT 1, k FROM t)", "(NULL)",
     [](const Select& select, const Survey&) {
       const Core& arm = select.cores.front();
       return select.use == Select::Use::list && (arm.items.size() != 1 || arm.has_star());
     }},
    {3'054'000, "a window's `group_concat` of empty text gives a zero byte", "SELECT hex(group_concat('') OVER ())",
     "('')", concatenates_over_a_window, 3'046'000},
    {0, "a window call in a sort key is taken for a column, with a column's collation and affinity",
     "CREATE TABLE t (n COLLATE NOCASE); INSERT INTO t VALUES ('A'); SELECT max('a') OVER () = n FROM t ORDER BY 1",
     "(1)", sorts_by_a_compared_window},
    {0, "a nested compound compares its arms by the COLLATE of its ORDER BY",
     "WITH rest AS (SELECT 'A' EXCEPT SELECT 'a' ORDER BY 1 COLLATE NOCASE) SELECT * FROM rest", "('A')",
     [](const Select& select, const Survey&) {
       return select.use != Select::Use::result && select.is_recollated_set();
     }},
    {0, "the last arm's DISTINCT is applied to all of a compound with COLLATE in its ORDER BY",
     "SELECT 1 UNION SELECT 2 UNION ALL SELECT DISTINCT 1 ORDER BY 1 COLLATE NOCASE", "(1), (1), (2)",
     [](const Select& select, const Survey&) {
       return select.is_recollated_set() && select.cores.back().distinct && !select.cores.back().removes_duplicates();
     }},
    {0, "a sorted compound that ends in UNION ALL drops duplicates by the collation of its sort",
     "CREATE TABLE t (n COLLATE NOCASE); INSERT INTO t VALUES ('b'); "
     "SELECT 'a' UNION SELECT 'A' UNION ALL SELECT n FROM t ORDER BY 1",
     "('a'), ('A'), ('b')", sorts_and_merges_spellings},
    {0, "a scalar subquery or EXISTS with DISTINCT miscounts its OFFSET",
     "CREATE TABLE t AS VALUES (1), (2); SELECT EXISTS (SELECT 1 WHERE 0 UNION ALL SELECT DISTINCT 0 FROM t LIMIT 1 "
     "OFFSET 1)",
     "(0)",
     [](const Select& select, const Survey&) {
       return (select.use == Select::Use::exists || select.use == Select::Use::scalar) && !select.offset.empty() &&
              any_of(select.cores, &Core::distinct);
     }},
    {0, "some builds, such as Debian's, give a view or a derived table a rowid of NULL",
     "CREATE TABLE t AS SELECT 7; SELECT (SELECT rowid FROM (SELECT 1)) FROM t", "(1)", may_lend_a_rowid},
    {0, "`lag` with a negative offset sees only the rows that happen to have been read",
     "SELECT lag(column1, -2) OVER (ORDER BY column1) FROM (VALUES (1), (2), (3))", "(3), (NULL), (NULL)",
     may_lag_forwards},
    {0, "the version and the plan decide whether a derived table's affinity converts a value",
     "CREATE TABLE t (k INTEGER); INSERT INTO t VALUES (1); SELECT x FROM (SELECT k AS x FROM t UNION ALL SELECT '3'), "
     "t",
     "(1), ('3')", depends_on_affinity},
};

}  // namespace

bool SqliteBug::is_in_linked_version() const {
  const int version = sqlite3_libversion_number();
  return version >= began_in && (mended_in == 0 || version < mended_in);
}

std::span<const SqliteBug> known_sqlite_bugs() { return bugs; }

std::optional<Inconclusive> find_known_bug(const Survey& survey) {
  for (const SqliteBug& bug : bugs) {
    for (const Select& select : survey.selects()) {
      if (!bug.is_in_linked_version() || !bug.meets(select, survey)) continue;
      return Inconclusive{std::format("in SQLite {}, {}", sqlite_version(), bug.shape),
                          std::string(text_of(select.body))};
    }
  }
  return std::nullopt;
}

std::optional<Answer> ask_unoptimised(const Connection& connection, const KeyedQuery& query, const Survey& survey) {
  constexpr std::uint64_t most_steps = 50'000'000;
  const Select& select = survey.selects().front();
  // A WITH table of the same name hides a table's indexes, but also its rowid.
  std::vector<std::string> plain_tables;
  for (const Row& row : connection.query("SELECT name FROM sqlite_master WHERE type = 'table' AND "
                                         "name COLLATE NOCASE NOT IN (SELECT name FROM sqlite_temp_master)")) {
    const std::string name = lower_case(std::get<std::string>(row[0]));
    const bool is_taken = any_of(select.common_tables, [&](Tokens table) { return table[0].key == name; });
    if (is_taken || any_of(select.whole, is_rowid) || !std::ranges::contains(select.whole, name, &Token::key)) continue;
    plain_tables.push_back(std::format("{0} AS (SELECT * FROM main.{0} NOT INDEXED)", quote_name(name)));
  }
  const std::string sql = with_tables(select, std::move(plain_tables));

  sqlite3_test_control(SQLITE_TESTCTRL_OPTIMIZATIONS, connection.handle(), ~0U);
  std::optional<Answer> answer;
  // Large joins are too slow without the indexes that SQLite makes for itself.
  for (const char* automatic_indexes : {"PRAGMA automatic_index = OFF", "PRAGMA automatic_index = ON"}) {
    connection.query(automatic_indexes);
    try {
      const StepLimit limit(connection, most_steps);
      if (!answer) answer = query.read(sql);
    } catch (const SqliteError&) {
      answer.reset();
    }
  }
  sqlite3_test_control(SQLITE_TESTCTRL_OPTIMIZATIONS, connection.handle(), 0U);
  return answer;
}

}  // namespace reweave::props
