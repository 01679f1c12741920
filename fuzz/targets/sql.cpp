#include <algorithm>
#include <array>

#include "engine/data/error.h"
#include "fuzz/targets/target.h"
#include "props/sqlite/snapshot.h"

namespace reweave::fuzz {
namespace {

const props::Connection& sample_connection() {
  static const props::Connection connection = props::Connection::from_script(R"(
    CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER, b TEXT COLLATE NOCASE, c REAL);
    CREATE TABLE u (a NUMERIC, b TEXT, d);
    CREATE INDEX t_a ON t (a);
    CREATE INDEX u_b ON u (b DESC, a);
    CREATE VIEW v AS SELECT a, count(*) AS c FROM t GROUP BY a;
    INSERT INTO t VALUES (1, 1, 'x', 0.5), (2, 1, 'X', -2), (3, NULL, '2024-02-29', NULL), (5, -7, NULL, 4), (8, 2, '12', 0.25);
    INSERT INTO u VALUES (1, 'x', x'00ff'), (2.5, '', 1), (NULL, 'a text too long to lie inline', 'x'), (1, NULL, 1.5);
  )");
  return connection;
}

/// Whether SQLite answers at a small cost. A query can be right and still take years.
bool is_answered_cheaply(const std::string& sql) {
  try {
    return !props::Oracle(sample_connection(), sql, {.rows = 1'000, .steps = 20'000}).unanswered();
  } catch (const props::SqliteError&) {
    return false;
  }
}

std::optional<props::Report> check_sql(Input input, const HarnessSource& harness) {
  static const props::Database database = read_database(sample_connection());
  props::Subject subject(
      {database, std::string(as_text(input)), {"dop=3", "force_parallel=on", "page_rows=2", "packet_rows=2"}},
      props::Provenance::user);
  try {
    subject.plan(subject.settings());
  } catch (const engine::Error& error) {
    if (error.kind() != engine::ErrorKind::internal) return std::nullopt;
  }
  if (!is_answered_cheaply(subject.sql())) return std::nullopt;
  props::Choices choices = props::Choices::from_seed(input.size());
  return harness(std::nullopt).check(subject, choices, input.size());
}

// Each `$` takes the words that it replaces.
constexpr std::array sql_fragments{"$ a",
                                   "b",
                                   "t.c",
                                   "u.d",
                                   "id",
                                   "rowid",
                                   "*",
                                   "NULL",
                                   "0",
                                   "-1",
                                   "2.5",
                                   "9223372036854775807",
                                   "1e308",
                                   "'x'",
                                   "x'00'",
                                   "$, a",
                                   "$ + a",
                                   "$ * 2",
                                   "$ / c",
                                   "$ % 3",
                                   "$ || b",
                                   "$ << 2",
                                   "- $",
                                   "~ $",
                                   "NOT $",
                                   "( $ )",
                                   "$ = a",
                                   "$ < b",
                                   "$ IS NULL",
                                   "$ IS NOT d",
                                   "$ AND a",
                                   "$ OR c",
                                   "$ BETWEEN 1 AND 2",
                                   "$ LIKE 'x%'",
                                   "$ GLOB '[a-x]*'",
                                   "$ IN ( 1 , NULL )",
                                   "$ NOT IN ( SELECT a FROM u )",
                                   "EXISTS ( SELECT 1 FROM u WHERE $ )",
                                   "( SELECT max( $ ) FROM u )",
                                   "$ COLLATE NOCASE",
                                   "CAST( $ AS NUMERIC )",
                                   "CAST( $ AS TEXT )",
                                   "CASE WHEN $ THEN a ELSE b END",
                                   "coalesce( $ , 0 )",
                                   "abs( $ )",
                                   "round( $ , 1 )",
                                   "substr( $ , 2 )",
                                   "length( $ )",
                                   "typeof( $ )",
                                   "date( $ , '+1 month' )",
                                   "strftime( '%j' , $ )",
                                   "count( DISTINCT $ )",
                                   "sum( $ )",
                                   "avg( $ )",
                                   "min( $ )",
                                   "$ FILTER ( WHERE a )",
                                   "$ OVER ( PARTITION BY a ORDER BY id )",
                                   "rank() OVER ( ORDER BY $ )",
                                   "lag( $ ) OVER ( ORDER BY id )",
                                   "$ ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING",
                                   "$ AS a",
                                   "$ FROM t",
                                   "$ , v",
                                   "$ JOIN u USING ( a )",
                                   "$ LEFT JOIN u ON t.b = u.b",
                                   "$ FULL JOIN v ON 0",
                                   "$ NATURAL JOIN u",
                                   "( SELECT * FROM $ )",
                                   "$ WHERE a",
                                   "$ GROUP BY 1",
                                   "$ HAVING count(*)",
                                   "$ ORDER BY 1",
                                   "$ DESC",
                                   "$ NULLS LAST",
                                   "$ LIMIT 2",
                                   "$ OFFSET 1",
                                   "$ DISTINCT",
                                   "$ UNION SELECT a FROM u",
                                   "$ UNION ALL VALUES ( 1 )",
                                   "$ EXCEPT SELECT 1",
                                   "$ INTERSECT SELECT c FROM v",
                                   "WITH w AS ( SELECT * FROM u ) $",
                                   "$ OPTION ( MERGE JOIN , ORDER GROUP )",
                                   "$ OPTION ( LOOP JOIN , MAXDOP 2 )"};

/// Some whole words of `text`, often just one.
std::string_view pick_words(std::string_view text, props::Choices& random) {
  const std::size_t begin = text.rfind(' ', random.below(text.size() + 1)) + 1;
  std::size_t end = text.find(' ', begin);
  while (end != std::string_view::npos && random.chance(30)) end = text.find(' ', end + 1);
  return text.substr(begin, end == std::string_view::npos ? end : end - begin);
}

std::optional<Bytes> mutate_sql(Input input, Input other, props::Choices& random) {
  const std::string_view sql = input.empty() || random.chance(2) ? "SELECT a FROM t" : as_text(input);
  if (!input.empty() && random.chance(20)) return std::nullopt;
  const std::string_view replaced = pick_words(sql, random);
  std::string fragment(other.empty() ? random.pick(sql_fragments) : pick_words(as_text(other), random));
  if (const std::size_t hole = fragment.find('$'); hole != std::string::npos) fragment.replace(hole, 1, replaced);
  const std::string mutated =
      std::string(sql).replace(static_cast<std::size_t>(replaced.begin() - sql.begin()), replaced.size(), fragment);
  return Bytes(mutated.begin(), mutated.end());
}

}  // namespace

const Target sql_target{check_sql, mutate_sql};

}  // namespace reweave::fuzz
