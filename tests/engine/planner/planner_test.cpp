#include "engine/planner/planner.h"

#include <gmock/gmock.h>

#include <format>

#include "engine/plan/describe.h"
#include "engine/plan/plan_json.h"
#include "engine/sql/bind.h"
#include "engine/storage/memory_catalog.h"
#include "tests/engine/planner/planning.h"
#include "tests/support/plan_shape.h"

namespace reweave::engine {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string periods_query =
    "SELECT o.id, o.comment FROM orders o JOIN periods p ON o.day >= p.first_day AND o.day < p.end_day";

std::string large_shape(std::string_view sql, const Settings& settings = at_dop(4)) {
  return shape_of(cheapest_plan(article_tables(), sql, settings));
}

std::string small_shape(std::string_view sql, const Settings& settings = forced_at_dop(4)) {
  return shape_of(cheapest_plan(small_tables(), sql, settings));
}

TEST(ArticlePlans, CountsInAPartialAndAGlobalPhase) {
  EXPECT_EQ(large_shape("SELECT count(*) FROM transactions WHERE quantity < 50"),
            "stream_aggregate:global(gather(stream_aggregate:partial(scan:parallel)))");
}

TEST(ArticlePlans, AggregatesBelowAMergeJoinInThreeBranches) {
  EXPECT_EQ(large_shape("SELECT p.id, count(*) FROM products p JOIN transactions t ON t.product = p.id "
                        "GROUP BY p.id ORDER BY p.id",
                        at_dop(8)),
            "gather:merging(merge_join(repartition:hash:merging(scan:parallel),"
            "stream_aggregate:global(repartition:hash:merging(stream_aggregate:partial(scan:index:parallel)))))");
}

TEST(ArticlePlans, DealsOutFewOuterRows) {
  EXPECT_EQ(large_shape(periods_query + " OPTION (QUERYTRACEON 8649)"),
            "gather(loop_join(repartition:round_robin(scan:parallel),scan:index:seek))");
}

TEST(ArticlePlans, LeavesFewOuterRowsAloneWhenTold) {
  const std::string plain = "gather(loop_join(scan:parallel,scan:index:seek))";
  EXPECT_EQ(large_shape(periods_query + " OPTION (QUERYTRACEON 8649, QUERYTRACEON 2329)"), plain);
  EXPECT_EQ(large_shape(periods_query, {.dop = 4, .force_parallel = true, .few_outer_rows = false}), plain);
}

TEST(ArticlePlans, NumbersRowsAboveASerialZone) {
  for (const std::uint32_t dop : {3, 4}) {
    EXPECT_EQ(large_shape("SELECT id, filler FROM (SELECT id, filler, row_number() OVER (PARTITION BY id) AS n "
                          "FROM (SELECT * FROM skewed LIMIT 250000)) WHERE n > 10000",
                          at_dop(dop)),
              "gather(project(filter(window(segment(sort(distribute:hash(top(gather(scan:parallel)))))))))");
  }
}

TEST(Parallelism, IsLeftOutOfCheapQueriesUnlessForced) {
  EXPECT_EQ(small_shape("SELECT x FROM c", at_dop(8)), "scan");
  EXPECT_EQ(small_shape("SELECT x FROM c", forced_at_dop(8)), "gather(scan:parallel)");
  EXPECT_EQ(small_shape("SELECT x FROM c OPTION (QUERYTRACEON 8649)", at_dop(8)), "gather(scan:parallel)");
}

TEST(Parallelism, FollowsMaxdopOverTheSetting) {
  EXPECT_EQ(small_shape("SELECT x FROM c OPTION (MAXDOP 1)"), "scan");
  EXPECT_EQ(small_shape("SELECT x FROM c", forced_at_dop(1)), "scan");
  const Plan plan = cheapest_plan(small_tables(), "SELECT x FROM c OPTION (MAXDOP 3)", forced_at_dop(1));
  EXPECT_EQ(shape_of(plan), "gather(scan:parallel)");
  EXPECT_EQ(plan.dop, 3);
}

TEST(Parallelism, IsLeftOutOfTheSerialPlanWhateverTheHints) {
  const auto query = bind_sql("SELECT x FROM c OPTION (MAXDOP 4, QUERYTRACEON 8649)", small_tables());
  EXPECT_EQ(shape_of(plan_serial_query(query, forced_at_dop(4))), "scan");
}

TEST(Parallelism, KeepsEachThreadsTopRowsBelowAMergingGather) {
  EXPECT_EQ(large_shape("SELECT quantity FROM transactions ORDER BY quantity DESC LIMIT 5"),
            "top(gather:merging(sort:top(scan:parallel)))");
}

TEST(Parallelism, CountsDistinctValuesOnEveryThread) {
  EXPECT_THAT(large_shape("SELECT count(DISTINCT quantity) FROM transactions"), HasSubstr("hash_aggregate:partial"));
}

TEST(HashJoins, BroadcastASmallBuildSideAndPartitionALargeOne) {
  const std::string sql = "SELECT sum(t.quantity) FROM transactions t JOIN products p ON p.id = t.quantity";
  EXPECT_THAT(large_shape(sql), AllOf(HasSubstr(":broadcast"), Not(HasSubstr(":hash"))));
  EXPECT_THAT(large_shape(sql, {.dop = 4, .broadcast_rows = 100}),
              AllOf(HasSubstr(":hash"), Not(HasSubstr(":broadcast"))));
}

TEST(HashJoins, BuildABitmapOnlyWhenItDropsRows) {
  const std::string sql = "SELECT sum(t.quantity) FROM transactions t JOIN products p ON p.id = t.product";
  EXPECT_THAT(large_shape(sql + " OPTION (HASH JOIN)"), Not(HasSubstr("bitmap")));
  EXPECT_THAT(large_shape(sql + " WHERE p.name = 'rare' OPTION (HASH JOIN)"), HasSubstr("bitmap"));
}

TEST(CollocatedJoins, HandOutPartitionsOnDemand) {
  MemoryCatalog catalog;
  for (const char* name : {"l", "r"})
    catalog.add(TableBuilder(name, 200'000).integers("k", [](std::uint32_t row) { return row ^ 1; }));
  catalog.set_layout({.partitions = {"l.k:50000,100000,150000", "r.k:50000,100000,150000"}});
  EXPECT_THAT(shape_of(cheapest_plan(catalog, "SELECT count(*) FROM l JOIN r USING (k)", at_dop(4))),
              HasSubstr("loop_join(distribute:demand(constant_scan),hash_join(scan:partition,scan:partition))"));
}

TEST(RangeRouting, FollowsADeclaredPartitioning) {
  const std::string sql = "SELECT rank() OVER (PARTITION BY k ORDER BY x) FROM c";
  const Plan plan = cheapest_plan(small_tables(), sql, forced_at_dop(3));
  EXPECT_THAT(plan_to_json(plan), AllOf(HasSubstr(R"("routing": "range")"), HasSubstr(R"("boundaries": [2,4])")));
  EXPECT_THAT(small_shape(sql, forced_at_dop(8)), HasSubstr(":hash"));
}

TEST(Hints, ChooseTheJoinMethod) {
  const std::string sql = "SELECT a.v, b.w FROM a JOIN b ON a.k = b.k OPTION ";
  EXPECT_THAT(small_shape(sql + "(HASH JOIN)"), HasSubstr("hash_join"));
  EXPECT_THAT(small_shape(sql + "(MERGE JOIN)"), HasSubstr("merge_join"));
  EXPECT_THAT(small_shape(sql + "(LOOP JOIN)"), HasSubstr("loop_join"));
}

TEST(Hints, BindOnlyTheJoinsThatCanObey) {
  EXPECT_THAT(small_shape("SELECT a.v FROM a JOIN b ON a.k = b.k JOIN c ON c.x < b.w OPTION (MERGE JOIN, FORCE ORDER)"),
              AllOf(HasSubstr("merge_join"), HasSubstr("hash_join")));
  EXPECT_THAT(small_shape("SELECT a.v FROM a FULL JOIN b ON a.k = b.k OPTION (LOOP JOIN)"), HasSubstr("full_outer"));
}

TEST(Hints, ChooseTheGroupingMethod) {
  const std::string sql = "SELECT k, count(*) FROM b GROUP BY k OPTION ";
  EXPECT_THAT(small_shape(sql + "(HASH GROUP)"), AllOf(HasSubstr("hash_aggregate"), Not(HasSubstr("stream"))));
  EXPECT_THAT(small_shape(sql + "(ORDER GROUP)"), AllOf(HasSubstr("stream_aggregate"), Not(HasSubstr("hash_agg"))));
}

TEST(Hints, ForceTheWrittenOrderOfTables) {
  const Plan plan = cheapest_plan(article_tables(),
                                  "SELECT 1 FROM transactions t JOIN orders o ON o.id = t.product "
                                  "JOIN periods p ON p.first_day = o.day OPTION (FORCE ORDER)");
  std::vector<std::string> tables;
  for_each_node(plan.root, [&](const PlanNode& node) {
    if (const auto* scan = std::get_if<Scan>(&node.operation)) tables.push_back(scan->table->schema().name);
  });
  EXPECT_THAT(tables, testing::ElementsAre("transactions", "orders", "periods"));
}

TEST(JoinOrder, JoinsSixtyFourShuffledTablesWithoutACrossProduct) {
  std::string tables = "b t0";
  std::string conditions = "t0.id = 3";
  for (int i = 1; i < 64; ++i) {
    tables += std::format(", b t{}", i * 27 % 64);
    conditions += std::format(" AND t{}.id = t{}.w", i, i - 1);
  }
  const Plan plan =
      cheapest_plan(small_tables(), std::format("SELECT t63.s FROM {} WHERE {} OPTION (HASH JOIN)", tables, conditions),
                    forced_at_dop(4));
  int keyed_joins = 0;
  for_each_node(plan.root, [&](const PlanNode& node) {
    if (const auto* join = std::get_if<HashJoin>(&node.operation)) keyed_joins += join->keys.empty() ? 0 : 1;
  });
  EXPECT_EQ(keyed_joins, 63);
}

TEST(Grouping, StreamsAHeapThatHappensToBeInOrder) {
  MemoryCatalog catalog;
  catalog.add(TableBuilder("t", 100'000).integers("k", [](std::uint32_t row) { return row / 4; }));
  EXPECT_EQ(shape_of(cheapest_plan(catalog, "SELECT k, count(*) FROM t GROUP BY k")), "stream_aggregate(scan)");
}

TEST(Grouping, CarriesKeysThatAPrimaryKeyFixes) {
  const Plan plan = cheapest_plan(article_tables(),
                                  "SELECT p.name, sum(t.quantity + p.id) FROM products p "
                                  "JOIN transactions t ON t.product = p.id GROUP BY p.id, p.name");
  EXPECT_THAT(outline_of(plan), HasSubstr("any_value(p.name)"));
}

TEST(Estimates, CountTheValuesOfAnExpression) {
  const Plan plan = cheapest_plan(article_tables(), "SELECT DISTINCT substr(product, 1, 1) FROM transactions");
  EXPECT_NEAR(plan.root.estimated_rows, 10, 2);
}

TEST(Estimates, ComeFromASampleOfTheTable) {
  const Plan plan = cheapest_plan(article_tables(), "SELECT product FROM transactions WHERE quantity % 10 = 3");
  EXPECT_NEAR(plan.root.estimated_rows, 100'000, 30'000);
}

}  // namespace
}  // namespace reweave::engine
