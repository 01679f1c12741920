#include "props/oracle/sqlite_doubts.h"

#include <format>
#include <ranges>

#include "tests/props/oracle/judging.h"

namespace reweave::props {
namespace {

/// A script's database, with its last statement as the query.
struct Example {
  explicit Example(std::string_view script)
      : sql(script.substr(script.rfind(';') + 1)),
        connection(Connection::from_script(std::string(script.substr(0, script.rfind(';') + 1)))) {}

  std::vector<Row> rows(std::string_view values) const {
    return values.empty() ? std::vector<Row>{} : connection.query("VALUES " + std::string(values));
  }

  /// The verdict on `actual`, where the serial plan gives `serial`.
  std::string judge(std::string_view actual, std::string_view serial) const {
    const auto source = [rows = rows(serial)](std::string_view, std::size_t) { return rows; };
    return told(Oracle(connection, sql, {}, source).compare(rows(actual)));
  }

  std::string sql;
  Connection connection;
};

auto doubts_sqlite_alone() { return StartsWith("open: cannot tell whether the rows are SQLite's, though"); }

TEST(KnownBug, LeavesOnlySqlitesQuestionOpenAndOnlyInItsVersions) {
  for (const SqliteBug& bug : known_sqlite_bugs()) {
    const Example example(bug.script);
    SCOPED_TRACE(example.sql);
    const std::vector<Row> sqlites = example.connection.query(example.sql);
    const bool shows = !std::ranges::is_permutation(sqlites, example.rows(bug.right_rows));
    if (bug.mended_in != 0) {
      EXPECT_EQ(shows, bug.is_in_linked_version());
    }
    const std::string verdict = example.judge(bug.right_rows, bug.right_rows);
    EXPECT_THAT(
        verdict,
        shows ? testing::Matcher<std::string>(testing::AllOf(doubts_sqlite_alone(), HasSubstr(bug.shape))) : right());
  }
}

TEST(KnownBug, DoesNotExcuseADifferenceFromTheSerialPlan) {
  for (const SqliteBug& bug : known_sqlite_bugs()) {
    const Example example(bug.script);
    const std::string doubled = std::format("{0}, {0}", bug.right_rows);
    EXPECT_THAT(example.judge(doubled, bug.right_rows), wrong("where the serial plan has")) << example.sql;
  }
}

TEST(KnownBug, IsNotSeenInAQueryOfAnotherShape) {
  for (const char* sql :
       {"SELECT c.k FROM t a JOIN t b ON a.k = b.k RIGHT JOIN t c ON a.k = c.k",
        "SELECT lag(k, 2) OVER (ORDER BY v) FROM t ORDER BY 1", "SELECT replace(v, 'a', '') FROM t",
        "SELECT * FROM (SELECT k FROM t UNION ALL SELECT 1.5)", "SELECT k FROM t WHERE k IN (1, 2, 3)",
        "SELECT * FROM (SELECT CAST(x AS NUMERIC) FROM sales)", "SELECT rowid FROM t",
        "SELECT max(k) FROM t HAVING max(k) IN (1, 2, 3)", "SELECT replace(CAST(k AS TEXT), v, '') FROM t",
        "SELECT rank() OVER (ORDER BY k) > 1 FROM t ORDER BY 1",
        "SELECT b.k FROM t a RIGHT JOIN t b ON a.k BETWEEN b.k AND 5"}) {
    EXPECT_THAT(judge(sql, "(99)"), wrong()) << sql;
  }
}

TEST(KnownBug, MayHideTheChoicesAmongTheRowsThatItLoses) {
  const Example example(
      "CREATE TABLE t AS VALUES (2, 'b'), (2, 'c'); "
      "SELECT c.column2 FROM t a JOIN t b ON 0 RIGHT JOIN t c ON a.column1 GROUP BY c.column1");
  EXPECT_THAT(example.judge("('b')", "('c')"), testing::Not(wrong()));
  EXPECT_THAT(example.judge("('b'), ('c')", "('c')"), wrong());
}

TEST(SecondOpinion, MakesADisagreementInconclusiveAndNeverAPass) {
  const std::pair<const char*, const char*> examples[] = {
      {"CREATE TABLE t AS SELECT 'B ' AS c; CREATE TABLE u (w TEXT COLLATE RTRIM); INSERT INTO u VALUES ('B'); "
       "SELECT c FROM t JOIN u ON u.w = t.c",
       "('B ')"},
      {"CREATE TABLE n (k INTEGER); CREATE INDEX descending ON n (k DESC); INSERT INTO n VALUES (1), (NULL); "
       "SELECT 5 NOT IN (SELECT k FROM n)",
       "(NULL)"},
      // No version finds a row that its index lacks.
      {"CREATE TABLE t (k); INSERT INTO t VALUES (1); CREATE INDEX i ON t (k) WHERE k > 1; PRAGMA writable_schema = "
       "ON; "
       "UPDATE sqlite_master SET sql = 'CREATE INDEX i ON t (k)' WHERE name = 'i'; PRAGMA writable_schema = RESET; "
       "SELECT k FROM t WHERE k = 1",
       "(1)"}};
  int disagreements = 0;
  for (const auto& [script, right_rows] : examples) {
    const Example example(script);
    if (example.connection.query(example.sql) == example.rows(right_rows)) continue;
    ++disagreements;
    EXPECT_THAT(example.judge(right_rows, right_rows), testing::AllOf(doubts_sqlite_alone(), HasSubstr("optimiser")));
    EXPECT_THAT(example.judge("(99)", right_rows), wrong("where the serial plan has"));
  }
  EXPECT_GT(disagreements, 0);
}

TEST(SerialPlan, CountsEvenIfSqliteAgreesWithTheRunOrHasNoAnswer) {
  EXPECT_THAT(Example("SELECT 1").judge("(1)", "(2)"), wrong("where the serial plan has"));
  EXPECT_THAT(Example("SELECT 1").judge("(2)", "(2)"), wrong("where SQLite has"));
  const Example overflowing("SELECT abs(-9223372036854775807 - column1) FROM (VALUES (1))");
  EXPECT_THAT(overflowing.judge("(1)", "(1)"), doubts_sqlite_alone());
  EXPECT_THAT(overflowing.judge("(1)", "(2)"), wrong("where the serial plan has"));
}

}  // namespace
}  // namespace reweave::props
