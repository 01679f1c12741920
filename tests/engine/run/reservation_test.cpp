#include <gmock/gmock.h>
#include <reweave/sim.h>

#include <random>
#include <string>

#include "engine/run/execution.h"
#include "tests/engine/run/shapes.h"

namespace reweave::engine {
namespace {

struct ThreadStat {
  std::uint32_t dop;
  std::uint32_t branches;
  std::uint32_t reserved;
  const char* shape;
};

// The outlines of real plans, with the counts that SQL Server reported for them.
const std::vector<ThreadStat> real_plans = {
    {8, 3, 24, "gather(hash_join(repartition(scan) repartition(hash_join(repartition(scan) repartition(scan)))))"},
    {6, 3, 18, "top(gather:merging(sort(sort(repartition(hash_join(repartition(scan) repartition(scan)))))))"},
    {4, 1, 4, "gather(scan)"},
    {8, 1, 8, "gather:merging(scan)"},
    {4, 6, 24,
     "gather:merging(merge_join(repartition:merging(scan) "
     "distribute(top(gather:merging(merge_join(repartition:merging(scan) repartition:merging(scan)))))))"},
    {8, 3, 24, "gather:merging(sort(hash_join(repartition(scan) repartition(sort(repartition(scan))))))"},
    {6, 2, 12,
     "stream_aggregate(gather(stream_aggregate(hash_join(hash_aggregate(repartition(scan)) repartition(scan)))))"},
    {8, 3, 24,
     "gather(stream_aggregate(sort(repartition(loop_join(loop_join(loop_join(distribute:round_robin(scan) scan) scan) "
     "scan)))))"},
    {16, 2, 32, "gather(sort(repartition(scan)))"},
    {8, 3, 24,
     "top(gather:merging(sort(hash_join(distribute(scan) repartition(hash_join(repartition(scan) "
     "repartition(scan)))))))"},
    {16, 7, 112,
     "gather(merge_join(merge_join(merge_join(merge_join(merge_join(repartition:merging(scan) "
     "sort(hash_aggregate(repartition(scan)))) sort(hash_aggregate(repartition(scan)))) "
     "sort(hash_aggregate(repartition(scan)))) sort(hash_aggregate(repartition(scan)))) "
     "sort(hash_aggregate(repartition(scan)))))"},
    {16, 5, 80,
     "gather(merge_join(merge_join(merge_join(repartition:merging(scan) sort(hash_aggregate(repartition(scan)))) "
     "sort(hash_aggregate(repartition(scan)))) sort(hash_aggregate(repartition(scan)))))"},
    {8, 4, 32,
     "stream_aggregate(sort(stream_aggregate(gather:merging(loop_join(distribute:round_robin(gather(loop_join(loop_"
     "join(loop_join(loop_join(hash_join(distribute:broadcast(loop_join(gather(loop_join(loop_join(loop_join(loop_join("
     "distribute:round_robin(scan) scan) scan) scan) scan)) scan)) concat(hash_join(repartition(scan) "
     "repartition(scan)) scan)) scan) scan) scan) scan))) scan)))))"},
};

/// The engine fails a query that would need one thread more than it reserved. Returns the most that any schedule used.
std::uint32_t most_threads_used(const std::string& shape, std::uint32_t dop, std::uint64_t schedules) {
  const PreparedPlan prepared(plan_of_shape(shape), tiny_settings(dop));
  std::uint32_t most = 0;
  const sim::Result result = sim::explore({.schedules = schedules, .shrink = false}, [&] {
    Execution execution(prepared);
    while (execution.next()) {
    }
    most = std::max(most, execution.used_threads());
  });
  EXPECT_FALSE(result.failure) << shape << "\n" << result.failure->message;
  return most;
}

TEST(Reservation, EqualsSqlServersOnRealPlans) {
  for (const ThreadStat& real : real_plans) {
    const PreparedPlan prepared(plan_of_shape(real.shape), {.dop = real.dop});
    EXPECT_EQ(prepared.branches().concurrent(), real.branches) << real.shape;
    EXPECT_EQ(prepared.reserved_threads(), real.reserved) << real.shape;
  }
}

TEST(Reservation, IsEnoughForRealPlansOnEverySchedule) {
  for (const ThreadStat& real : real_plans)
    EXPECT_LE(most_threads_used(real.shape, 3, 100), real.branches * 3) << real.shape;
}

TEST(Reservation, LetsAProbeSideReuseTheThreadsOfABuildSideThatClosedEarly) {
  EXPECT_EQ(most_threads_used("gather(hash_join(top(repartition(scan)) repartition(scan)))", 2, 500), 4);
}

/// Any nesting of the operators that start, drain or close their inputs in their own way.
std::string random_shape(std::mt19937& random, int depth, bool parallel) {
  if (depth == 0) return "scan";
  const auto wrap = [&](const std::string& word, bool input_parallel) {
    return word + "(" + random_shape(random, depth - 1, input_parallel) + ")";
  };
  const auto pair = [&](const std::string& word, const std::string& around) {
    std::string shape = word + "(" + wrap(around, parallel);
    return shape + " " + wrap(around, parallel) + ")";
  };
  static const std::vector<std::string> routings{"",       ":round_robin", ":broadcast",
                                                 ":range", ":merging",     ":range:merging"};
  const std::string& routing = routings[random() % routings.size()];
  switch (random() % 10) {
    case 0:
      return wrap("top", parallel);
    case 1:
      return wrap("sort", parallel);
    case 2:
      return pair("concat", random() % 2 == 0 ? "top" : "stream_aggregate");
    case 3:
    case 4:
      return pair("hash_join", random() % 2 == 0 ? "top" : "stream_aggregate");
    case 5:
      return pair("merge_join", random() % 2 == 0 ? "top" : "sort");
    case 6:
      if (parallel) return wrap(random() % 2 == 0 ? "distribute:demand" : "distribute" + routing, false);
      [[fallthrough]];
    default:
      return wrap((parallel ? "repartition" : "gather") + routing, true);
  }
}

TEST(Reservation, IsEnoughForAnyNestingOfOperators) {
  std::mt19937 random(1);
  for (int plan = 0; plan < 300 && !HasFailure(); ++plan) {
    const std::string shape = "gather:merging(" + random_shape(random, 2 + plan % 5, true) + ")";
    EXPECT_GT(most_threads_used(shape, 1 + static_cast<std::uint32_t>(plan % 3), 20), 0);
  }
}

}  // namespace
}  // namespace reweave::engine
