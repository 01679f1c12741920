#include "props/oracle/oracle.h"

#include <gmock/gmock.h>

namespace reweave::props {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Connection sample_database() {
  return Connection::from_script(R"(
    CREATE TABLE t (k INTEGER, v TEXT);
    INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'c'), (3, 'd');
    CREATE TABLE names (n TEXT COLLATE NOCASE, b TEXT, m);
    INSERT INTO names VALUES ('a', 'a', 1), ('A', 'A', 1.0), ('b', 'b', 2);
    CREATE TABLE sales (g TEXT, x REAL);
    INSERT INTO sales VALUES ('p', 0.1), ('p', 0.2), ('p', 0.3), ('q', 0.3), ('q', 0.2), ('q', 0.1), ('r', 7.5);
    CREATE VIEW any_two AS SELECT v FROM t LIMIT 2;
    CREATE VIEW one AS SELECT 1;
  )");
}

/// The verdict on `rows`, which are written as after VALUES.
std::string judge(std::string_view sql, const std::string& rows) {
  const Connection connection = sample_database();
  const std::vector<Row> actual = rows.empty() ? std::vector<Row>{} : connection.query("VALUES " + rows);
  const Comparison comparison = Oracle(connection, sql).compare(actual);
  if (const auto* open = std::get_if<Inconclusive>(&comparison)) return "open: " + describe(*open);
  const auto* mismatch = std::get_if<Mismatch>(&comparison);
  return mismatch == nullptr ? "right" : "wrong: " + describe(*mismatch);
}

auto right() { return testing::Eq("right"); }
auto wrong(const char* detail = "") { return testing::AllOf(StartsWith("wrong"), HasSubstr(detail)); }
auto open_at(const char* clause) {
  return testing::AllOf(StartsWith("open"), testing::EndsWith(clause), testing::Not(HasSubstr("could not")));
}

TEST(Oracle, AcceptsAnyOrderWithoutOrderBy) { EXPECT_THAT(judge("SELECT k FROM t", "(3), (2), (1), (2)"), right()); }

TEST(Oracle, RejectsADroppedRow) { EXPECT_THAT(judge("SELECT k FROM t", "(1), (2), (3)"), wrong("missing     (2)")); }

TEST(Oracle, RejectsADoubledRow) {
  EXPECT_THAT(judge("SELECT k FROM t", "(1), (2), (2), (3), (3)"), wrong("unexpected  (3)"));
  EXPECT_THAT(judge("SELECT k FROM t", "(1), (2), (3), (3)"), wrong("missing     (2)"));
}

TEST(Oracle, RejectsAChangedRow) {
  EXPECT_THAT(judge("SELECT k FROM t", "(1), (2), (2), (4)"), wrong("unexpected  (4)"));
  EXPECT_THAT(judge("SELECT k FROM t", "(1.0), (2), (2), (3)"), wrong("unexpected  (1.0)"));
  EXPECT_THAT(judge("SELECT k FROM t", "('1'), (2), (2), (3)"), wrong());
  EXPECT_THAT(judge("SELECT 1, 2", "(2, 1)"), wrong());
  EXPECT_THAT(judge("SELECT 1, 2", "(1)"), wrong());
}

TEST(Oracle, RejectsAMisorderedRow) {
  EXPECT_THAT(judge("SELECT k FROM t ORDER BY k", "(1), (2), (3), (2)"), wrong("misordered  row 3 is (3)"));
}

TEST(Oracle, AllowsAnyOrderWithinTiesHoweverTheKeyIsWritten) {
  for (const char* sql : {"SELECT v FROM t ORDER BY k", "SELECT v FROM t ORDER BY -k DESC NULLS LAST",
                          "SELECT v k2 FROM t ORDER BY (t.k)", "SELECT max(v) FROM t GROUP BY v ORDER BY sum(k)",
                          "SELECT v AS w FROM t ORDER BY length(\"w\") + k -- why",
                          "WITH c AS (SELECT * FROM t ORDER BY v) SELECT v FROM c ORDER BY k OPTION (MAXDOP 2);"}) {
    EXPECT_THAT(judge(sql, "('a'), ('c'), ('b'), ('d')"), right()) << sql;
    EXPECT_THAT(judge(sql, "('b'), ('a'), ('c'), ('d')"), wrong("misordered")) << sql;
  }
}

TEST(Oracle, SortsByAStarsColumnBeforeAnItemOfThatName) {
  const char* sql = "SELECT a.k, b.* FROM t a JOIN t b ON a.k + b.k = 4 AND a.k <> 2 ORDER BY k";
  EXPECT_THAT(judge(sql, "(3, 1, 'a'), (1, 3, 'd')"), right());
  EXPECT_THAT(judge(sql, "(1, 3, 'd'), (3, 1, 'a')"), wrong("misordered"));
}

TEST(Oracle, ReadsNamesThatLookLikeKeywordsOrAreQuoted) {
  for (const char* sql :
       {"SELECT k AS end FROM t ORDER BY end DESC", "SELECT k AS end FROM t ORDER BY CASE WHEN 1 THEN -end END",
        "SELECT k AS \"x]\" FROM t ORDER BY -\"x]\"", "SELECT k nocase FROM t ORDER BY -nocase COLLATE nocase",
        "SELECT k FROM t ORDER BY 1 COLLATE 'nocase' DESC"}) {
    EXPECT_THAT(judge(sql, "(3), (2), (2), (1)"), right()) << sql;
    EXPECT_THAT(judge(sql, "(2), (3), (2), (1)"), wrong("misordered")) << sql;
  }
  for (const char* sql :
       {"SELECT [sum](x) FROM sales WHERE g = 'p'",
        "WITH a AS (SELECT 1), avg(s) AS (SELECT sum(x) FROM sales WHERE g = 'p') SELECT s FROM avg"}) {
    EXPECT_THAT(judge(sql, "(0.6)"), right()) << sql;
    EXPECT_THAT(judge(sql, "(0.61)"), wrong()) << sql;
  }
  EXPECT_THAT(judge("SELECT * FROM main.any_two", "('c'), ('d')"), open_at("LIMIT 2"));
}

TEST(Oracle, LooksPastTheRowsThatItKeptForThoseOfAnUnorderedLimit) {
  const char* sql =
      "WITH n(i) AS (VALUES (0), (1), (2), (3), (4), (5), (6), (7)) "
      "SELECT a.i*32768 + b.i*4096 + c.i*512 + d.i*64 + e.i*8 + f.i FROM n a, n b, n c, n d, n e, n f LIMIT 2";
  EXPECT_THAT(judge(sql, "(200999), (5)"), right());
  EXPECT_THAT(judge(sql, "(200999), (200999)"), wrong());
}

TEST(Oracle, FindsKeysAmongStarsAndCompounds) {
  for (const char* sql :
       {"SELECT * FROM t ORDER BY 1", "SELECT t.* FROM t ORDER BY k", "SELECT k AS v, v AS k FROM t ORDER BY v",
        "SELECT t.k, v FROM t UNION SELECT 1, 'a' ORDER BY k",
        "SELECT 1, 'a' UNION SELECT k + 0, v FROM t ORDER BY k + 0"}) {
    EXPECT_THAT(judge(sql, "(1, 'a'), (2, 'c'), (2, 'b'), (3, 'd')"), right()) << sql;
    EXPECT_THAT(judge(sql, "(1, 'a'), (2, 'c'), (3, 'd'), (2, 'b')"), wrong("misordered")) << sql;
  }
}

TEST(Oracle, TiesFollowTheCollationOfTheKey) {
  for (const char* sql :
       {"SELECT n FROM names ORDER BY 1", "SELECT b FROM names ORDER BY b COLLATE NOCASE",
        "SELECT b FROM names ORDER BY m", "SELECT 'b' UNION ALL SELECT n FROM names WHERE m = 1 ORDER BY 1"}) {
    EXPECT_THAT(judge(sql, "('a'), ('A'), ('b')"), right()) << sql;
    EXPECT_THAT(judge(sql, "('A'), ('a'), ('b')"), right()) << sql;
  }
  EXPECT_THAT(judge("SELECT b FROM names ORDER BY 1", "('a'), ('A'), ('b')"), wrong());
  EXPECT_THAT(judge("SELECT n FROM names ORDER BY n COLLATE BINARY", "('a'), ('A'), ('b')"), wrong());
}

TEST(Oracle, ALimitMayKeepAnyOfTheRowsThatTieAtItsEdges) {
  EXPECT_THAT(judge("SELECT v FROM t LIMIT 2", "('d'), ('b')"), right());
  EXPECT_THAT(judge("SELECT v FROM t LIMIT 2", "('d'), ('d')"), wrong());
  EXPECT_THAT(judge("SELECT v FROM t LIMIT 2", "('d')"), wrong());
  EXPECT_THAT(judge("SELECT v FROM t ORDER BY k LIMIT 1 + 1", "('a'), ('c')"), right());
  EXPECT_THAT(judge("SELECT v FROM t ORDER BY k LIMIT 2", "('b'), ('c')"), wrong("missing     ('a')"));
  EXPECT_THAT(judge("SELECT v FROM t ORDER BY k LIMIT 2, -1", "('b'), ('d')"), right());
  EXPECT_THAT(judge("SELECT v FROM t ORDER BY k LIMIT 1 OFFSET 1", "('a')"), wrong());
  EXPECT_THAT(judge("SELECT v FROM t LIMIT 0", "('a')"), wrong());
  EXPECT_THAT(judge("SELECT v FROM t LIMIT '.2e1'", "('d'), ('a')"), right());
}

TEST(Oracle, AnySpellingMayStandForItsGroup) {
  EXPECT_THAT(judge("SELECT n, count(*) FROM names GROUP BY n", "('A', 2), ('b', 1)"), right());
  EXPECT_THAT(judge("SELECT n, count(*) FROM names GROUP BY n", "('A', 2), ('B', 1)"), wrong());
  EXPECT_THAT(judge("SELECT DISTINCT m FROM names", "(1.0), (2)"), right());
  EXPECT_THAT(judge("SELECT DISTINCT m FROM names", "(1), (1.0), (2)"), wrong());
  EXPECT_THAT(judge("SELECT DISTINCT b FROM names", "('a'), ('a'), ('b')"), wrong());
  EXPECT_THAT(judge("SELECT 1.0, 2 UNION SELECT 1, 2", "(1.0, 2)"), right());
  EXPECT_THAT(judge("SELECT min(m) FROM names", "(1.0)"), right());
  EXPECT_THAT(judge("SELECT min(n) OVER (), min(n) OVER () < 'a' FROM names", "('A', 1), ('A', 1), ('A', 1)"),
              open_at("OVER ()"));
  EXPECT_THAT(judge("SELECT DISTINCT min(n) FROM names GROUP BY m", ""), open_at("min(n)"));
  EXPECT_THAT(judge("SELECT typeof(m) FROM (SELECT DISTINCT m FROM names)", "('real'), ('integer')"),
              open_at("DISTINCT"));
}

TEST(Oracle, KnowsThatEachColumnOfACompoundMayTakeItsCollationFromAnotherArm) {
  const std::string left = "SELECT n, b || '' FROM names EXCEPT ";
  EXPECT_THAT(judge(left + "SELECT v, n FROM t, names WHERE 0", "('a', 'a'), ('b', 'b')"), right());
  EXPECT_THAT(judge(left + "SELECT v, n FROM t, names WHERE 0", "('A', 'A'), ('b', 'b')"), right());
  EXPECT_THAT(judge(left + "SELECT v, b FROM t, names WHERE 0", "('a', 'a'), ('b', 'b')"), wrong());
  EXPECT_THAT(judge("SELECT b FROM names UNION SELECT 'b'", "('a'), ('a'), ('b')"), wrong());
}

TEST(Oracle, DoubtsTheCollationOfASortedCompoundThatEndsInUnionAll) {
  const std::string arms =
      "SELECT 1 UNION SELECT n || '' FROM names WHERE m = 1 UNION ALL SELECT n FROM names WHERE m = 2";
  EXPECT_THAT(judge(arms + " ORDER BY 1", "(1), ('a'), ('b')"), open_at("UNION"));
  EXPECT_THAT(judge(arms, "(1), ('a'), ('b')"), right());
  EXPECT_THAT(judge(arms, "(1), ('a'), ('A'), ('b')"), wrong());
  EXPECT_THAT(judge("SELECT 1 UNION SELECT 2 UNION ALL SELECT 1.0 ORDER BY 1", "(99)"), wrong());
}

TEST(Oracle, GoesRoundSqlitesBugsOnTablesTooLargeToCopy) {
  const Connection connection = Connection::from_script(R"(
    CREATE TABLE t AS WITH n(k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM n LIMIT 60000) SELECT k FROM n;
  )");
  Oracle oracle(connection, "SELECT count(*) FROM t WHERE replace(k, '', 'x') = CAST(k AS TEXT)");
  EXPECT_TRUE(std::holds_alternative<Match>(oracle.compare(std::vector<Row>{Row{60'000}})));
  EXPECT_TRUE(std::holds_alternative<Mismatch>(oracle.compare(std::vector<Row>{Row{59'999}})));
}

TEST(Oracle, SumsMayDifferWithinTheirErrorBound) {
  EXPECT_THAT(judge("SELECT sum(x) FROM sales WHERE g = 'p'", "(0.3 + 0.2 + 0.1)"), right());
  EXPECT_THAT(judge("SELECT sum(x) FROM sales WHERE g = 'p'", "(0.600000001)"), wrong());
  EXPECT_THAT(judge("SELECT 100 * avg(x) / total(x) FROM sales WHERE g = 'p'", "(33.33333333333332)"), right());
  EXPECT_THAT(judge("SELECT sum(k * 0.25) FROM t", "(2.0000000000000004)"), wrong());
  EXPECT_THAT(judge("SELECT max(x), sum(x) FROM sales WHERE g = 'p'", "(0.30000000000000004, 0.6)"), wrong());
}

TEST(Oracle, EachColumnHasAToleranceOfItsOwn) {
  EXPECT_THAT(judge("SELECT sum(x) - 0.6 FROM sales WHERE g = 'p'", "(0.0)"), right());
  EXPECT_THAT(judge("SELECT sum(x * 1e15 / 7), sum(x) FROM sales WHERE g = 'p'", "(0.6e15 / 7, 0.6)"), right());
  EXPECT_THAT(judge("SELECT sum(x * 1e15 / 7), sum(x) FROM sales WHERE g = 'p'", "(0.6e15 / 7, 0.61)"), wrong());
}

TEST(Oracle, CloseSumsMaySortEitherWay) {
  const char* sql = "SELECT g FROM sales GROUP BY g ORDER BY sum(x), g";
  EXPECT_THAT(judge(sql, "('p'), ('q'), ('r')"), right());
  EXPECT_THAT(judge(sql, "('q'), ('p'), ('r')"), right());
  EXPECT_THAT(judge(sql, "('p'), ('r'), ('q')"), wrong());
}

TEST(Oracle, LaterKeysStillDecideBetweenEqualSums) {
  const char* sql = "SELECT k, sum(x) FROM sales, t WHERE g = 'q' AND k <> 2 GROUP BY k ORDER BY 2, 1";
  EXPECT_THAT(judge(sql, "(3, 0.6), (1, 0.6000000000000001)"), right());
  EXPECT_THAT(judge(sql, "(3, 0.6), (1, 0.6)"), wrong("misordered"));
}

TEST(Oracle, ASumThatDecidesAPredicateLeavesTheAnswerOpen) {
  EXPECT_THAT(judge("SELECT g FROM sales GROUP BY g HAVING sum(x) > 0.6", "('r')"), open_at("sum(x)"));
  EXPECT_THAT(judge("SELECT g FROM sales GROUP BY g HAVING sum(x) > 0.5", "('r')"), wrong());
}

TEST(Oracle, AnInnerLimitIsOpenOnlyWhereItCutsATie) {
  EXPECT_THAT(judge("SELECT * FROM (SELECT v FROM t ORDER BY k LIMIT 2)", "('a'), ('c')"), open_at("LIMIT 2"));
  EXPECT_THAT(judge("SELECT * FROM (SELECT v FROM t ORDER BY k LIMIT 2)", "('a'), ('b')"), right());
  EXPECT_THAT(judge("SELECT * FROM (SELECT k FROM t ORDER BY k LIMIT 2)", "(1), (3)"), wrong());
  EXPECT_THAT(judge("SELECT v FROM (SELECT * FROM t ORDER BY k LIMIT 3)", "('a')"), wrong());
  EXPECT_THAT(judge("SELECT v FROM (SELECT * FROM t ORDER BY k LIMIT 9 OFFSET 2)", "('a')"), open_at("OFFSET 2"));
  EXPECT_THAT(judge("SELECT * FROM (SELECT DISTINCT k FROM t ORDER BY v LIMIT 1)", ""), open_at("LIMIT 1"));
  EXPECT_THAT(judge("SELECT * FROM (SELECT DISTINCT k FROM t ORDER BY -k LIMIT 1)", ""), wrong());
  EXPECT_THAT(judge("SELECT * FROM (SELECT DISTINCT k FROM t ORDER BY v LIMIT 3)", ""), wrong());
  EXPECT_THAT(judge("SELECT (SELECT DISTINCT k FROM t WHERE k = 2 ORDER BY v)", ""), wrong());
  EXPECT_THAT(judge("SELECT * FROM any_two WHERE v = 'd'", "('d')"), open_at("LIMIT 2"));
  EXPECT_THAT(judge("SELECT 1 WHERE EXISTS (SELECT v FROM t LIMIT 1)", ""), wrong());
}

TEST(Oracle, AScalarSubqueryIsOpenOnlyForOuterRowsThatGiveItSeveral) {
  const std::string sql = "SELECT (SELECT v FROM t WHERE k = o.k) FROM t AS o WHERE o.v = ";
  EXPECT_THAT(judge(sql + "'b'", "('c')"), open_at("SELECT v FROM t WHERE k = o.k"));
  EXPECT_THAT(judge(sql + "'a'", "('c')"), wrong());
  EXPECT_THAT(judge("SELECT (SELECT k UNION SELECT 1) FROM t", ""), open_at("SELECT k UNION SELECT 1"));
}

TEST(Oracle, AWindowIsOpenOnlyIfItsTiesCanBeToldApart) {
  EXPECT_THAT(judge("SELECT row_number() OVER () AS v, v FROM t", ""), open_at("row_number() OVER ()"));
  EXPECT_THAT(judge("SELECT row_number() OVER () AS v FROM t ORDER BY v || ''", ""), open_at("row_number() OVER ()"));
  EXPECT_THAT(judge("SELECT row_number() OVER () AS n FROM t ORDER BY -n", ""), wrong());
  EXPECT_THAT(judge("SELECT row_number() OVER (ORDER BY (SELECT 1 FROM names)) AS n FROM t ORDER BY -n", ""),
              open_at("names))"));
  EXPECT_THAT(judge("SELECT v, row_number() OVER (ORDER BY k) FROM t", ""), open_at("row_number() OVER (ORDER BY k)"));
  EXPECT_THAT(judge("SELECT v, sum(k) OVER w FROM t WINDOW w AS (ORDER BY k ROWS 1 PRECEDING)", ""), open_at("OVER w"));
  EXPECT_THAT(judge("SELECT k, row_number() OVER (ORDER BY k) FROM t", ""), wrong());
  EXPECT_THAT(judge("SELECT row_number() OVER () FROM t", ""), wrong());
  EXPECT_THAT(judge("SELECT v, rank() OVER (ORDER BY k), sum(k) OVER (ORDER BY k) FROM t", ""), wrong());
}

TEST(Oracle, SeesWrongRowsBehindFiltersAndWindowsOverAggregates) {
  for (const char* sql : {"SELECT v, sum(k) FILTER (WHERE k > 1) OVER () FROM t",
                          "SELECT k, count(*) OVER (ORDER BY k, count(*) ROWS 1 PRECEDING) FROM t GROUP BY k",
                          "SELECT 1 UNION SELECT total(count(*)) OVER (PARTITION BY count(*)) FROM t"}) {
    EXPECT_THAT(judge(sql, ""), wrong()) << sql;
  }
}

TEST(Oracle, ABareColumnIsOpenOnlyIfItVariesInAGroup) {
  EXPECT_THAT(judge("SELECT v, (SELECT sum(k)) FROM t", "('d', 8)"), open_at("(SELECT sum(k))"));
  EXPECT_THAT(judge("SELECT v, (SELECT sum(x) FROM sales) FROM t WHERE k = 1", ""), wrong());
  EXPECT_THAT(judge("SELECT (count(*), 'b') IN (SELECT 2, v) FROM t GROUP BY k", ""), open_at("(SELECT 2, v)"));
  EXPECT_THAT(judge("SELECT v, count(*) FROM t GROUP BY k", ""), open_at(": v"));
  EXPECT_THAT(judge("SELECT k FROM t GROUP BY k HAVING v = 'c'", "(2), (2)"), open_at(": v"));
  EXPECT_THAT(judge("SELECT count(*) AS v FROM t GROUP BY k HAVING v > 'b'", ""), open_at(": v"));
  EXPECT_THAT(judge("SELECT k, count(*) FROM t GROUP BY v", ""), wrong());
  EXPECT_THAT(judge("SELECT k / 2 + count(*) AS n FROM t GROUP BY k / 2 HAVING n > 0", ""), wrong());
}

TEST(Oracle, OtherOpenAnswersNameTheirClause) {
  EXPECT_THAT(judge("SELECT group_concat(v) FROM t", "('d,c,b,a')"), open_at("group_concat(v)"));
  EXPECT_THAT(judge("SELECT length(group_concat(v)) FROM t", "(6)"), wrong());
  EXPECT_THAT(judge("SELECT DISTINCT k FROM t ORDER BY v", "(2), (1), (3)"), open_at("ORDER BY v"));
  EXPECT_THAT(judge("SELECT DISTINCT k FROM t ORDER BY v", "(1), (3)"), wrong());
}

TEST(Oracle, GivesNoAnswerAfterAnOverflowOrPastALimit) {
  EXPECT_THAT(judge("SELECT sum(9223372036854775807) FROM t", "(0)"), open_at("(integer overflow)"));
  EXPECT_TRUE(Oracle(sample_database(), "SELECT * FROM t, t u", {.rows = 15}).unanswered());
  EXPECT_TRUE(Oracle(sample_database(), "SELECT sum(a.k) FROM t a, t, t, t, t, t", {.steps = 2000}).unanswered());
}

TEST(Oracle, DoubtsOnlyTheSpellingsThatSqlitesOwnPlanDecides) {
  const Connection connection = Connection::from_script("CREATE TABLE t (a REAL); INSERT INTO t VALUES (10);");
  Oracle oracle(connection, "SELECT sum(a) FROM t GROUP BY a HAVING sum(a) IN (SELECT a FROM t)");
  EXPECT_FALSE(std::holds_alternative<Mismatch>(oracle.compare(std::vector<Row>{{10.0}})));
  EXPECT_TRUE(std::holds_alternative<Mismatch>(oracle.compare(std::vector<Row>{{11.0}})));
  Oracle in_result(connection, "SELECT iif(a IN (0.0, 0.5, 1.0), 0.0, a) FROM t GROUP BY a");
  EXPECT_FALSE(std::holds_alternative<Mismatch>(in_result.compare(std::vector<Row>{{10.0}})));
  Oracle of_all(connection, "SELECT max(rowid) IN (SELECT a FROM t), max(rowid) FROM t");
  EXPECT_FALSE(std::holds_alternative<Mismatch>(of_all.compare(std::vector<Row>{{0, 1}})));
  Oracle as_text(connection, "SELECT iif(a IN (0.0, 0.5, 1.0), '', a || '') FROM t GROUP BY a");
  EXPECT_TRUE(std::holds_alternative<Match>(as_text.compare(std::vector<Row>{{"10.0"}})));
  Oracle materialised(connection, "WITH q AS (SELECT CAST(a AS NUMERIC) AS x FROM t) SELECT l.x FROM q AS l, q AS r");
  EXPECT_FALSE(std::holds_alternative<Mismatch>(materialised.compare(std::vector<Row>{{10.0}})));
  Oracle ungrouped(connection, "SELECT a FROM t WHERE a IN (10, 11, 12)");
  EXPECT_TRUE(std::holds_alternative<Mismatch>(ungrouped.compare(std::vector<Row>{{10}})));
}

TEST(Oracle, IsNotMisledBySqlitesOwnIndexBugs) {
  const Connection connection = Connection::from_script(R"(
    CREATE TABLE t (c TEXT);
    CREATE TABLE u (w TEXT COLLATE RTRIM);
    INSERT INTO t VALUES ('B ');
    INSERT INTO u VALUES ('B');
    CREATE TABLE n (k INTEGER);
    CREATE INDEX descending ON n (k DESC);
    INSERT INTO n VALUES (1), (NULL);
  )");
  Oracle oracle(connection, "SELECT c FROM t JOIN u ON u.w = t.c");
  EXPECT_TRUE(std::holds_alternative<Match>(oracle.compare(std::vector<Row>{{"B "}})));
  Oracle refused_detour(connection, "SELECT (max(c), 1) IN (SELECT 'B ', 1) FROM t JOIN u ON u.w = t.c");
  EXPECT_TRUE(std::holds_alternative<Match>(refused_detour.compare(std::vector<Row>{Row{1}})));
  Oracle not_in(connection, "SELECT 5 NOT IN (SELECT k FROM n)");
  EXPECT_TRUE(std::holds_alternative<Match>(not_in.compare(std::vector<Row>{Row(1)})));
}

TEST(Oracle, IsNotMisledByAFalseConditionBeforeARightJoin) {
  for (const char* sql : {"SELECT c.v FROM t a JOIN t b ON 0 RIGHT JOIN t c ON a.k WHERE c.k = 2",
                          "SELECT v FROM (SELECT c.* FROM t a JOIN t b ON a.k = b.k AND NULL FULL JOIN t c ON 1) "
                          "WHERE k = 2"}) {
    EXPECT_THAT(judge(sql, "('b'), ('c')"), right()) << sql;
    EXPECT_THAT(judge(sql, "('b')"), wrong()) << sql;
  }
}

TEST(Oracle, FindsTheChoicesAmongRowsThatSqliteLoses) {
  const std::string join = " FROM t a JOIN t b ON 0 RIGHT JOIN t c ON a.k = c.k WHERE c.k = 2";
  for (const char* either : {"('b')", "('c')"}) {
    EXPECT_THAT(judge("SELECT c.v" + join + " GROUP BY c.k", either), testing::Not(wrong()));
    EXPECT_THAT(judge("SELECT * FROM (SELECT c.v" + join + " LIMIT 1)", either), testing::Not(wrong()));
  }
  EXPECT_THAT(judge("SELECT c.k" + join + " GROUP BY c.k", "(3)"), wrong());
}

TEST(Oracle, IsNotMisledByAWindowCallInASortKey) {
  const std::string matches = "max('a') OVER (PARTITION BY b) = n";
  EXPECT_THAT(judge("SELECT b, " + matches + " FROM names ORDER BY 2, 1", "('b', 0), ('A', 1), ('a', 1)"), right());
  EXPECT_THAT(judge("SELECT b FROM names ORDER BY " + matches + ", b", "('b'), ('A'), ('a')"), right());
  EXPECT_THAT(judge("SELECT b FROM names ORDER BY " + matches + ", b", "('b'), ('a'), ('A')"), wrong());
  EXPECT_THAT(judge("SELECT max(1) OVER () = CAST(k AS TEXT) FROM t ORDER BY 1", "(0), (0), (0), (1)"), right());
}

TEST(Oracle, IsNotMisledByTheCollationOfANestedCompoundsOrder) {
  for (const std::string compound :
       {"SELECT b FROM names EXCEPT SELECT 'a' ORDER BY 1 COLLATE NOCASE",
        "SELECT names.b FROM names EXCEPT SELECT 'a' ORDER BY names.b COLLATE NOCASE DESC LIMIT 2",
        "SELECT * FROM (SELECT b FROM names) EXCEPT SELECT 'a' ORDER BY b COLLATE NOCASE",
        "SELECT * FROM (SELECT b FROM names) AS s EXCEPT SELECT 'a' ORDER BY (s.b) COLLATE NOCASE"}) {
    for (const std::string& sql : {"WITH rest AS (" + compound + ") SELECT * FROM rest",
                                   "SELECT b FROM t JOIN names ON k = 1 AND b IN (" + compound + ")"}) {
      EXPECT_THAT(judge(sql, "('A'), ('b')"), right()) << sql;
      EXPECT_THAT(judge(sql, "('A')"), wrong()) << sql;
    }
  }
}

TEST(Oracle, SortsARecollatedCompoundByTheColumnOfItsFirstArm) {
  const char* sql =
      "SELECT * FROM (SELECT 'a' AS x, 'z' AS y UNION SELECT 'b', 'y') UNION "
      "SELECT 0 AS y, 0 AS x WHERE 0 ORDER BY y COLLATE NOCASE";
  EXPECT_THAT(judge(sql, "('b', 'y'), ('a', 'z')"), right());
  EXPECT_THAT(judge(sql, "('a', 'z'), ('b', 'y')"), wrong("misordered"));
}

TEST(Oracle, GivesNoRowidToADerivedTableOrAView) {
  for (const char* sql : {"SELECT (SELECT rowid FROM (SELECT 1)) FROM t WHERE k = 3",
                          "SELECT (WITH c AS (SELECT 1) SELECT t.oid FROM c, (VALUES (1)) t) FROM t WHERE k = 3",
                          "SELECT (SELECT _rowid_ FROM one) FROM t WHERE k = 3",
                          "SELECT x AS oid FROM(SELECT * FROM (SELECT 4 AS x)) WHERE \"oid\" = 4"}) {
    EXPECT_THAT(judge(sql, "(4)"), right()) << sql;
    EXPECT_THAT(judge(sql, "(3)"), wrong()) << sql;
  }
}

TEST(Oracle, IsNotMisledByANumberThatReplaceLeavesAlone) {
  const char* sql =
      "SELECT replace(k, '', 'x') = CAST(k AS TEXT), replace(k, '', 'x'), replace(v, '', 'x') FROM t WHERE k = 1";
  EXPECT_THAT(judge(sql, "(1, 1, 'a')"), right());
  EXPECT_THAT(judge(sql, "(1, 1.0, 'a')"), wrong());
  EXPECT_THAT(judge(std::string("WITH replace(x) AS (SELECT 1) ") + sql, "(1, 1, 'a')"), right());
}

TEST(Oracle, IsNotMisledByANullInARowBeforeIn) {
  const char* sql = "SELECT (NULL, '2') IN (SELECT 1, k FROM t), (NULL, '9') NOT IN (SELECT 1, k FROM t)";
  EXPECT_THAT(judge(sql, "(NULL, 1)"), right());
  EXPECT_THAT(judge(sql, "(1, 1)"), wrong());
  EXPECT_THAT(judge(sql, "(NULL, NULL)"), wrong());
  EXPECT_THAT(judge("SELECT ('a', 1) IN (SELECT 'A' COLLATE NOCASE, 1)", "(0)"), wrong());
  EXPECT_THAT(judge("SELECT (count(*), 1) IN (SELECT 4, 1) FROM t", "(0)"), wrong());
}

TEST(Oracle, IsNotMisledByANullTestAfterIsUnderAWindow) {
  const char* sql = "SELECT max(k) OVER () FROM t WHERE v = 'd' AND k IS NOT (1 IS NOT NULL)";
  EXPECT_THAT(judge(sql, "(3)"), right());
  EXPECT_THAT(judge(sql, "(2)"), wrong());
}

TEST(Oracle, ADerivedTableIsOpenOnlyIfItsAffinityWouldChangeAValue) {
  const auto groups_with = [](const std::string& arm) {
    return judge("SELECT count(*) FROM (SELECT k FROM t UNION ALL " + arm + "), names GROUP BY k", "(0)");
  };
  EXPECT_THAT(groups_with("SELECT '1'"), open_at("SELECT '1'"));
  EXPECT_THAT(groups_with("SELECT v FROM t"), wrong());
  EXPECT_THAT(groups_with("SELECT 1.0"), open_at("SELECT 1.0"));
  EXPECT_THAT(groups_with("SELECT 1.5"), wrong());
  EXPECT_THAT(groups_with("SELECT 7 EXCEPT SELECT '1'"), wrong());
  EXPECT_THAT(judge("SELECT * FROM (SELECT x FROM sales UNION ALL SELECT 1)", ""), wrong());
  EXPECT_THAT(judge("SELECT * FROM (SELECT CAST(x * 10 AS NUMERIC) FROM sales)", ""), open_at("FROM sales"));
  EXPECT_THAT(judge("SELECT * FROM (SELECT CAST(x AS NUMERIC) FROM sales)", ""), wrong());
}

TEST(Oracle, DoubtsWhereSqliteMisplacesADistinct) {
  const std::string arms = "SELECT 1 UNION SELECT 2 UNION ALL SELECT DISTINCT 1 ORDER BY 1";
  EXPECT_THAT(judge(arms + " COLLATE NOCASE", "(1), (1), (2)"), right());
  EXPECT_THAT(judge(arms + " COLLATE NOCASE", "(1), (2), (2)"), open_at("NOCASE"));
  EXPECT_THAT(judge(arms, "(1), (2)"), wrong());
  EXPECT_THAT(judge("SELECT EXISTS (SELECT 1 WHERE 0 UNION ALL SELECT DISTINCT 0 FROM t LIMIT 1 OFFSET 1)", "(0)"),
              open_at("OFFSET 1"));
}

TEST(Oracle, RefusesAnythingButOneQuery) {
  for (const char* sql :
       {"", "SELECT nothing FROM t", "DELETE FROM t RETURNING k", "SELECT 1; SELECT 2", "PRAGMA page_size"}) {
    EXPECT_THROW(Oracle(sample_database(), sql), SqliteError) << sql;
  }
}

TEST(Oracle, CutsOffOnlyATrailingOptionClause) {
  EXPECT_EQ(without_hints("SELECT 1 option (MAXDOP 2, HASH JOIN) ; -- end"), "SELECT 1");
  EXPECT_EQ(without_hints("SELECT option, 'OPTION (x)' FROM t"), "SELECT option, 'OPTION (x)' FROM t");
}

}  // namespace
}  // namespace reweave::props
