#include <gmock/gmock.h>

#include "tests/engine/planner/planning.h"

namespace reweave::engine {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// With hash joins, so that a join with parameters shows that nothing else was legal.
std::string rewritten(const std::string& sql) {
  return outline_of(cheapest_plan(small_tables(), sql + " OPTION (HASH JOIN)"));
}

const auto has_no_filter = Not(HasSubstr("Filter"));
const auto has_no_loop = Not(HasSubstr("Nested Loops"));

TEST(Pushdown, ReachesScansThroughGroupsUnionsAndWindows) {
  EXPECT_THAT(rewritten("SELECT * FROM (SELECT x, count(*) FROM c GROUP BY x) WHERE x > 3"), has_no_filter);
  EXPECT_THAT(rewritten("SELECT * FROM (SELECT x FROM c UNION ALL SELECT w + 1 FROM b) WHERE x > 3"), has_no_filter);
  EXPECT_THAT(rewritten("SELECT * FROM (SELECT x, rank() OVER (PARTITION BY x) FROM c) WHERE x > 3"), has_no_filter);
}

TEST(Pushdown, StopsWhereItWouldChangeTheAnswer) {
  for (const char* sql : {"SELECT * FROM (SELECT x FROM c LIMIT 3) WHERE x > 3",
                          "SELECT * FROM (SELECT x, rank() OVER (ORDER BY x) FROM c) WHERE x > 3",
                          "SELECT * FROM (SELECT s, count(*) FROM a GROUP BY s) WHERE s = 'a' COLLATE BINARY",
                          "SELECT c.x FROM c LEFT JOIN b ON b.k = c.k WHERE b.w IS NULL"}) {
    EXPECT_THAT(rewritten(sql), HasSubstr("Filter")) << sql;
  }
}

TEST(Pushdown, CarriesAConstantAcrossAnEquality) {
  EXPECT_THAT(rewritten("SELECT 1 FROM b JOIN c ON b.w = c.x WHERE c.x > 2"), ContainsRegex("Scan: b; where .?w > 2"));
}

TEST(Pushdown, FindsTheJoinKeyAndFiltersInsideAnOr) {
  EXPECT_THAT(rewritten("SELECT 1 FROM b, c WHERE (b.k = c.k AND w = 1 AND x = 2) OR (b.k = c.k AND w = 3 AND x = 4)"),
              AllOf(HasSubstr("inner join; on"), HasSubstr("Scan: b; where"), HasSubstr("Scan: c; where")));
}

TEST(OuterJoins, LoseTheNullRowsThatAFilterRejects) {
  EXPECT_THAT(rewritten("SELECT 1 FROM c LEFT JOIN b ON b.k = c.k WHERE b.w > 1"), HasSubstr("inner join"));
  EXPECT_THAT(rewritten("SELECT 1 FROM c FULL JOIN b ON b.k = c.k WHERE b.w > 1"), ContainsRegex("(left|right) outer"));
  EXPECT_THAT(rewritten("SELECT 1 FROM c LEFT JOIN b ON b.k = c.k WHERE b.w > 1 OR c.x = 1"), HasSubstr("outer join"));
}

TEST(Pruning, DropsWhatNothingReads) {
  EXPECT_EQ(rewritten("SELECT x FROM (SELECT x, k + 1, rank() OVER (ORDER BY k), (SELECT max(w) FROM b) FROM c)"),
            "Table Scan: c\n");
}

TEST(Subqueries, BecomeJoins) {
  const auto join_for = [](const std::string& condition) { return rewritten("SELECT x FROM c WHERE " + condition); };
  EXPECT_THAT(join_for("EXISTS (SELECT 1 FROM b WHERE b.k = c.k AND w < x)"), AllOf(has_no_loop, HasSubstr("semi")));
  EXPECT_THAT(join_for("NOT EXISTS (SELECT 1 FROM b WHERE b.k = c.k)"), AllOf(has_no_loop, HasSubstr("anti")));
  EXPECT_THAT(join_for("x IN (SELECT w FROM b WHERE b.k = c.k)"), AllOf(has_no_loop, HasSubstr("semi")));
  EXPECT_THAT(join_for("x NOT IN (SELECT w FROM b WHERE b.k = c.k)"), AllOf(has_no_loop, HasSubstr("anti")));
  EXPECT_THAT(join_for("x NOT IN (SELECT w FROM b)"), AllOf(has_no_loop, HasSubstr("right in join")));
  EXPECT_THAT(join_for("x = 1 OR EXISTS (SELECT 1 FROM b WHERE b.k = c.k)"), AllOf(has_no_loop, HasSubstr("exists")));
  EXPECT_THAT(join_for("x > (SELECT avg(w) FROM b WHERE b.k = c.k)"), AllOf(has_no_loop, HasSubstr("group by")));
  EXPECT_THAT(join_for("x > (SELECT avg(w) FROM b)"), has_no_loop);
}

TEST(Subqueries, CountZeroForAMissingGroup) {
  EXPECT_THAT(rewritten("SELECT (SELECT count(*) FROM b WHERE b.k = c.k) FROM c"),
              AllOf(has_no_loop, HasSubstr("outer join"), HasSubstr("coalesce")));
}

TEST(Subqueries, RunForEachRowWhenNothingElseIsRight) {
  EXPECT_THAT(rewritten("SELECT (SELECT count(*) FROM b WHERE b.k < c.k) FROM c"), HasSubstr("Nested Loops"));
  EXPECT_THAT(rewritten("SELECT (SELECT w FROM b WHERE b.k = c.k ORDER BY w) FROM c"), HasSubstr("Nested Loops"));
}

}  // namespace
}  // namespace reweave::engine
