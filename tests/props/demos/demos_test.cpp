#include "props/demos/demos.h"

#include <gmock/gmock.h>

#include "engine/plan/describe.h"
#include "tests/support/plan_shape.h"

namespace reweave::props {
namespace {

TEST(Demo, CountingHasOneTotalAndASlowWorkerCountsLess) {
  const Demonstration demo = find_demo("counting").run(4);
  EXPECT_EQ(demo["different totals"], 1);
  EXPECT_EQ(demo["total"], 2'000'000);
  EXPECT_GT(demo["different counts by worker 0"], 10);
  EXPECT_NEAR(demo["ratio"], 0.25, 0.05);
}

TEST(Demo, BranchesReserve24ThreadsAndUse16WhenWarm) {
  const Demonstration demo = find_demo("branches").run(8);
  EXPECT_THAT(
      shape_of(demo.featured.prepared->plan()),
      testing::ContainsRegex("gather.*merge_join.*stream_aggregate:global.*repartition.*stream_aggregate:partial"));
  EXPECT_EQ(demo["branches"], 3);
  EXPECT_EQ(demo["reserved threads"], 24);
  EXPECT_EQ(demo["used threads, warm cache"], 16);
  EXPECT_EQ(demo["used threads, cold cache"], 24);
}

TEST(Demo, FewOuterRowsSpreadOnlyWithTheRewrite) {
  const Demonstration demo = find_demo("few-outer-rows").run(1);
  EXPECT_EQ(demo["threads that join rows, without the rewrite"], 1);
  EXPECT_EQ(demo["threads that join rows, with it"], 4);
  EXPECT_GE(demo["speed-up"], 2.5);
}

TEST(Demo, SkewMakesDopFourSpillAndDopThreeQuickest) {
  const Demonstration demo = find_demo("skew").run(10);
  EXPECT_EQ(demo["DOP 4: threads that sort rows"], 1);
  EXPECT_GT(demo["DOP 4: MB spilled"], 0);
  EXPECT_EQ(demo["DOP 3: MB spilled"], 0);
  EXPECT_EQ(demo["DOP 1: MB spilled"], 0);
  EXPECT_LT(demo["DOP 1: elapsed ms"], demo["DOP 4: elapsed ms"]);
  EXPECT_LT(demo["DOP 3: elapsed ms"], demo["DOP 1: elapsed ms"]);
}

}  // namespace
}  // namespace reweave::props
