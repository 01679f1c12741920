// An open clause excuses what it leaves open, and no more.

#include "tests/props/oracle/judging.h"

namespace reweave::props {
namespace {

TEST(InnerLimit, MayKeepAnyOfTheRowsThatTieAtItsEdges) {
  const char* sql = "SELECT * FROM (SELECT k, v FROM t ORDER BY k LIMIT 2)";
  EXPECT_THAT(judge(sql, "(1, 'a'), (2, 'c')"), right());
  EXPECT_THAT(judge(sql, "(1, 'a'), (2, 'b')"), right());
  EXPECT_THAT(judge(sql, "(1, 'a'), (2, 'd')"), wrong("unexpected  (2, 'd')"));
  EXPECT_THAT(judge(sql, "(2, 'b'), (2, 'c')"), wrong("missing     (1, 'a')"));
  EXPECT_THAT(judge(sql, "(1, 'a')"), wrong());
  EXPECT_THAT(judge("SELECT v FROM (SELECT * FROM t ORDER BY k LIMIT 9 OFFSET 2)", "('b'), ('d')"), right());
  EXPECT_THAT(judge("SELECT v FROM (SELECT * FROM t ORDER BY k LIMIT 9 OFFSET 2)", "('a'), ('d')"), wrong());
}

TEST(InnerLimit, KeepsWholeRowsAndEachOnce) {
  const char* sql = "WITH few(a, b) AS (SELECT * FROM t LIMIT 2) SELECT b, a FROM few";
  EXPECT_THAT(judge(sql, "('d', 3), ('c', 2)"), right());
  EXPECT_THAT(judge(sql, "('d', 2), ('c', 3)"), wrong());
  EXPECT_THAT(judge(sql, "('d', 3), ('d', 3)"), wrong());
  EXPECT_THAT(judge("SELECT v FROM (SELECT v FROM t LIMIT 1), names", "('d'), ('d'), ('d')"), right());
}

TEST(InnerLimit, IsOpenOnlyWhereItCutsATie) {
  EXPECT_THAT(judge("SELECT * FROM (SELECT k FROM t ORDER BY k LIMIT 2)", "(1), (3)"), wrong());
  EXPECT_THAT(judge("SELECT v FROM (SELECT * FROM t ORDER BY k LIMIT 3) WHERE v < 'c'", "('a')"), wrong());
  EXPECT_THAT(judge("SELECT * FROM (SELECT DISTINCT k FROM t ORDER BY v LIMIT 1)", "(2)"), open_at("LIMIT 1"));
  EXPECT_THAT(judge("SELECT * FROM (SELECT DISTINCT k FROM t ORDER BY -k LIMIT 1)", "(2)"), wrong());
  EXPECT_THAT(judge("SELECT * FROM (SELECT DISTINCT k FROM t ORDER BY v LIMIT 3)", "(1), (2), (2)"), wrong());
  EXPECT_THAT(judge("SELECT (SELECT DISTINCT k FROM t WHERE k = 2 ORDER BY v)", "(1)"), wrong());
  EXPECT_THAT(judge("SELECT 1 WHERE EXISTS (SELECT v FROM t LIMIT 1)", ""), wrong());
}

TEST(ScalarSubquery, GivesAnyOfItsRowsForThatOuterRow) {
  const char* sql = "SELECT v, (SELECT v FROM t WHERE k = o.k) FROM t AS o WHERE v < 'c'";
  EXPECT_THAT(judge(sql, "('a', 'a'), ('b', 'c')"), right());
  EXPECT_THAT(judge(sql, "('a', 'a'), ('b', 'd')"), wrong("unexpected  ('b', 'd')"));
  EXPECT_THAT(judge(sql, "('a', 'c'), ('b', 'c')"), wrong("missing     ('a', 'a')"));
  EXPECT_THAT(judge("SELECT (SELECT k UNION SELECT 1) FROM t", "(1), (2), (1), (3)"), right());
  EXPECT_THAT(judge("SELECT (SELECT k UNION SELECT 1) FROM t", "(1), (2), (3), (3)"), wrong());
}

TEST(TiedWindow, GivesEachTieItsOwnSetOfNumbers) {
  const char* sql = "SELECT v, row_number() OVER (ORDER BY k) FROM t";
  EXPECT_THAT(judge(sql, "('a', 1), ('b', 3), ('c', 2), ('d', 4)"), right());
  EXPECT_THAT(judge(sql, "('a', 1), ('b', 3), ('c', 3), ('d', 4)"), wrong());
  EXPECT_THAT(judge(sql, "('a', 2), ('b', 1), ('c', 3), ('d', 4)"), wrong());
  EXPECT_THAT(judge(sql, "('a', 1), ('b', 3), ('x', 2), ('d', 4)"), wrong());
  EXPECT_THAT(judge(std::string("SELECT * FROM (") + sql + ") WHERE v = 'b'", "('b', 3)"), right());
}

TEST(TiedWindow, MustStillBeSortedByItsNumbers) {
  const char* sql = "SELECT v, row_number() OVER (ORDER BY k) AS n FROM t ORDER BY n DESC";
  EXPECT_THAT(judge(sql, "('d', 4), ('b', 3), ('c', 2), ('a', 1)"), right());
  EXPECT_THAT(judge(sql, "('d', 4), ('c', 2), ('b', 3), ('a', 1)"), wrong("misordered"));
}

TEST(TiedWindow, LeavesOnlyItsOwnColumnUnknownUnderASlidingFrame) {
  const char* sql = "SELECT v, sum(k) OVER w FROM t WINDOW w AS (ORDER BY k ROWS 1 PRECEDING)";
  EXPECT_THAT(judge(sql, "('a', 1), ('c', 3), ('b', 4), ('d', 5)"), open_at("OVER w"));
  EXPECT_THAT(judge(sql, "('a', 1), ('c', 3), ('c', 4), ('d', 5)"), wrong());
}

TEST(TiedWindow, IsOpenOnlyIfItsTiesCanBeToldApart) {
  EXPECT_THAT(judge("SELECT k, lag(k) OVER (ORDER BY k) FROM t", "(1, NULL), (2, 1), (2, 1), (3, 2)"), wrong());
  EXPECT_THAT(judge("SELECT row_number() OVER () AS n FROM t ORDER BY -n", "(4), (2), (3), (1)"), wrong());
  EXPECT_THAT(
      judge("SELECT row_number() OVER (ORDER BY (SELECT 1 FROM names)) AS n FROM t ORDER BY n", "(4), (2), (3), (1)"),
      open_at("names))"));
  for (const char* window :
       {"rank() OVER (ORDER BY k)", "sum(k) OVER (ORDER BY k)", "sum(k) FILTER (WHERE k > 1) OVER ()"}) {
    EXPECT_THAT(judge(std::string("SELECT v, ") + window + " FROM t", "('a', 0), ('b', 0), ('c', 0), ('d', 0)"),
                wrong());
  }
  EXPECT_THAT(judge("SELECT k, count(*) OVER (ORDER BY k, count(*) ROWS 1 PRECEDING) FROM t GROUP BY k",
                    "(1, 0), (2, 0), (3, 0)"),
              wrong());
  EXPECT_THAT(judge("SELECT 1 UNION SELECT total(count(*)) OVER (PARTITION BY count(*)) FROM t", ""), wrong());
}

TEST(BareColumn, ComesFromItsGroup) {
  const char* sql = "SELECT upper(v), count(*) FROM t GROUP BY k";
  EXPECT_THAT(judge(sql, "('A', 1), ('B', 2), ('D', 1)"), right());
  EXPECT_THAT(judge(sql, "('A', 1), ('C', 2), ('D', 1)"), right());
  EXPECT_THAT(judge(sql, "('A', 1), ('D', 2), ('D', 1)"), wrong("unexpected  ('D', 2)"));
  EXPECT_THAT(judge(sql, "('A', 1), ('C', 3), ('D', 1)"), wrong());
  EXPECT_THAT(judge("SELECT k, v, count(*) FROM t", "(3, 'd', 4)"), right());
  EXPECT_THAT(judge("SELECT k, v, count(*) FROM t", "(3, 'a', 4)"), wrong());
  EXPECT_THAT(judge("SELECT *, count(*) FROM t GROUP BY k", "(1, 'a', 1), (2, 'c', 2), (3, 'd', 1)"), right());
  EXPECT_THAT(judge("SELECT *, count(*) FROM t GROUP BY k", "(1, 'a', 1), (2, 'd', 2), (3, 'd', 1)"), wrong());
}

TEST(BareColumn, ComesFromARowOfTheOnlyMinOrMax) {
  const char* sql = "SELECT v, max(k) FROM t WHERE k < 3";
  EXPECT_THAT(judge(sql, "('b', 2)"), right());
  EXPECT_THAT(judge(sql, "('c', 2)"), right());
  EXPECT_THAT(judge(sql, "('a', 2)"), wrong());
}

TEST(BareColumn, IsOpenOnlyIfItVariesInAGroup) {
  EXPECT_THAT(judge("SELECT k + count(*) FROM t GROUP BY v", "(2), (3), (3), (5)"), wrong());
  EXPECT_THAT(judge("SELECT k / 2 + count(*) AS n FROM t GROUP BY k / 2 HAVING n > 0", ""), wrong());
  EXPECT_THAT(judge("SELECT v, (SELECT sum(x) FROM sales) FROM t WHERE k = 1", "('b', 0)"), wrong());
  EXPECT_THAT(judge("SELECT v, (SELECT sum(k)) FROM t", "('c', 8)"), open_at("(SELECT sum(k))"));
  EXPECT_THAT(judge("SELECT (count(*), 'b') IN (SELECT 2, v) FROM t GROUP BY k", "(1), (1), (1)"),
              open_at("(SELECT 2, v)"));
}

TEST(Concatenation, HasTheRightPiecesInAnyOrder) {
  const char* sql = "SELECT count(*), group_concat(v, '; ') FROM t";
  EXPECT_THAT(judge(sql, "(4, 'd; b; c; a')"), right());
  EXPECT_THAT(judge(sql, "(4, 'd; b; b; a')"), wrong());
  EXPECT_THAT(judge(sql, "(4, 'd; b; c')"), wrong());
  EXPECT_THAT(judge(sql, "(4, 'd,b,c,a')"), wrong());
  EXPECT_THAT(judge(sql, "(5, 'd; b; c; a')"), wrong());
  EXPECT_THAT(judge("SELECT (SELECT group_concat(v, '') FROM t)", "('dcba')"), right());
  EXPECT_THAT(judge("SELECT group_concat(v || k) FROM t", "('a2,b1,c2,d3')"), wrong());
  EXPECT_THAT(judge("SELECT group_concat(v) OVER (PARTITION BY k) FROM t WHERE k = 2", "('c,b'), ('c,b')"), right());
  EXPECT_THAT(judge("SELECT length(group_concat(v)) FROM t", "(6)"), wrong());
}

TEST(OpenValue, LeavesUnknownOnlyTheColumnsComputedFromIt) {
  const char* sql = "SELECT n, upper(list) FROM (SELECT count(*) AS n, group_concat(v) AS list FROM t)";
  EXPECT_THAT(judge(sql, "(4, 'D,C,B,A')"), open_at("group_concat(v)"));
  EXPECT_THAT(judge(sql, "(3, 'D,C,B,A')"), wrong());
  EXPECT_THAT(judge(sql, ""), wrong());
}

TEST(OpenValue, LeavesTheRowsOpenIfItIsTested) {
  EXPECT_THAT(judge("SELECT * FROM any_two WHERE v = 'd'", "('d')"), open_at("LIMIT 2"));
  EXPECT_THAT(judge("SELECT k FROM t GROUP BY k HAVING v = 'c'", "(2)"), open_at(": v"));
  EXPECT_THAT(judge("SELECT count(*) AS v FROM t GROUP BY k HAVING v > 'b'", "(1), (2)"), open_at(": v"));
  EXPECT_THAT(judge("SELECT v FROM t WHERE v IN (SELECT v FROM t LIMIT 1)", "('d')"), open_at("LIMIT 1"));
  EXPECT_THAT(judge("SELECT v FROM (SELECT v, row_number() OVER (ORDER BY k) n FROM t) WHERE n = 2", "('c')"),
              open_at("(ORDER BY k)"));
}

TEST(Distinct, HasNoOrderByAKeyThatItsRowsDoNotSettle) {
  EXPECT_THAT(judge("SELECT DISTINCT k FROM t ORDER BY v", "(2), (1), (3)"), open_at("ORDER BY v"));
  EXPECT_THAT(judge("SELECT DISTINCT k FROM t ORDER BY v", "(1), (3)"), wrong());
}

}  // namespace
}  // namespace reweave::props
