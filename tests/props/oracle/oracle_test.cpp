#include "tests/props/oracle/judging.h"

namespace reweave::props {
namespace {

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
  EXPECT_THAT(judge("SELECT * FROM main.any_two", "('c'), ('d')"), right());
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
  EXPECT_THAT(judge("SELECT min(b) FROM names", "('a')"), wrong());
  EXPECT_THAT(judge("SELECT n FROM names GROUP BY n ORDER BY n DESC LIMIT 1 OFFSET 1", "('A')"), right());
  EXPECT_THAT(judge("SELECT n, 'a' FROM names GROUP BY n", "('A', 'A'), ('b', 'a')"), wrong());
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
  EXPECT_THAT(judge("SELECT g FROM sales GROUP BY g HAVING sum(x) > 0.6", "('q'), ('r')"), open_at("sum(x)"));
  EXPECT_THAT(judge("SELECT g FROM sales GROUP BY g HAVING sum(x) > 0.5", "('r')"), wrong());
}

TEST(Oracle, GivesNoAnswerAfterAnOverflowOrPastALimit) {
  EXPECT_THAT(judge("SELECT sum(9223372036854775807) FROM t", "(0)"), open_at("(integer overflow)"));
  EXPECT_TRUE(Oracle(sample_database(), "SELECT * FROM t, t u", {.rows = 15}).unanswered());
  EXPECT_TRUE(Oracle(sample_database(), "SELECT sum(a.k) FROM t a, t, t, t, t, t", {.steps = 2000}).unanswered());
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
