#include "engine/run/execution.h"

#include <gmock/gmock.h>
#include <reweave/sim.h>

#include <numeric>
#include <set>

#include "engine/data/error.h"
#include "engine/run/profile.h"
#include "tests/engine/run/shapes.h"

namespace reweave::engine {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Keys = std::vector<std::int64_t>;

Keys read_keys(Execution& execution) {
  Keys keys;
  while (const auto batch = execution.next()) {
    std::copy_n(batch->columns[0].values<std::int64_t>(), batch->rows, std::back_inserter(keys));
  }
  return keys;
}

Keys run_plan(const PreparedPlan& prepared, const ExecutionOptions& options = {}) {
  Execution execution(prepared, options);
  return read_keys(execution);
}

Keys keys_below(std::size_t count) {
  Keys keys(count);
  std::ranges::iota(keys, 0);
  return keys;
}

Keys sorted(Keys keys) {
  std::ranges::sort(keys);
  return keys;
}

std::optional<Error> error_of(Execution& execution) {
  try {
    read_keys(execution);
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

/// Passes if `body` passes on each of some hundreds of schedules.
sim::Result explore_cleanly(const sim::Body& body, std::uint64_t schedules = 300) {
  sim::Result result = sim::explore({.schedules = schedules}, body);
  EXPECT_FALSE(result.failure) << result;
  return result;
}

std::vector<std::uint64_t> rows_by_thread(std::string_view shape, std::uint32_t dop, NodeId node) {
  const PreparedPlan prepared(plan_of_shape(shape), tiny_settings(dop));
  Profile profile(prepared);
  run_plan(prepared, {.observer = &profile});
  std::vector<std::uint64_t> rows;
  for (const ThreadCounters& thread : profile.threads(node)) rows.push_back(thread.rows);
  return rows;
}

TEST(Exchange, KeepsEveryRowUnderEachRouting) {
  for (const char* shape :
       {"gather(scan)", "gather(repartition(scan))", "gather(repartition:round_robin(scan))",
        "gather(repartition:range(scan))", "gather(distribute(scan))", "gather(distribute:demand(scan))"}) {
    const PreparedPlan prepared(plan_of_shape(shape, 13), tiny_settings(3));
    explore_cleanly([&] { sim::require(sorted(run_plan(prepared)) == keys_below(13), shape); });
    EXPECT_EQ(sorted(run_plan(prepared)), keys_below(13)) << shape;
  }
}

TEST(Exchange, KeepsOrderWhenMerging) {
  for (const char* shape :
       {"gather:merging(scan)", "gather:merging(repartition:merging(scan))",
        "gather:merging(repartition:round_robin:merging(scan))", "gather:merging(repartition:range:merging(scan))",
        "gather:merging(distribute:demand(scan))"}) {
    const PreparedPlan prepared(plan_of_shape(shape, 29), tiny_settings(3));
    explore_cleanly([&] { sim::require(run_plan(prepared) == keys_below(29), shape); });
    EXPECT_EQ(run_plan(prepared), keys_below(29)) << shape;
  }
}

TEST(Exchange, RoutesRoundRobinByRow) {
  EXPECT_THAT(rows_by_thread("gather(distribute:round_robin(scan))", 3, 1), ElementsAre(3, 3, 2));
}

TEST(Exchange, BroadcastsEveryRowToEveryConsumer) {
  EXPECT_THAT(rows_by_thread("gather(repartition:broadcast(scan))", 3, 1), ElementsAre(8, 8, 8));
}

TEST(Exchange, DealsRangesToConsumersInOrder) {
  EXPECT_THAT(rows_by_thread("gather(repartition:range(scan))", 3, 1), ElementsAre(2, 3, 3));
  EXPECT_THAT(rows_by_thread("gather(repartition:range(scan))", 2, 1), ElementsAre(5, 3));
}

TEST(Execution, RunsOnePlanAtEveryDop) {
  const auto plan = std::make_shared<Plan>(plan_of_shape(
      "gather:merging(merge_join(repartition:merging(scan) sort(hash_join(distribute(scan) repartition(scan)))))", 40));
  const auto strategy = sim::make_strategy("random", 1);
  for (std::uint32_t dop = 1; dop <= max_dop; ++dop) {
    const PreparedPlan prepared(plan, tiny_settings(dop));
    Keys keys;
    EXPECT_FALSE(sim::run(*strategy, [&] { keys = run_plan(prepared); }).failure);
    EXPECT_EQ(keys, keys_below(40)) << "DOP " << dop;
  }
}

Settings one_row_packets() {
  Settings settings = tiny_settings(3);
  settings.batch_rows = settings.packet_rows = 1;
  return settings;
}

// A run of keys that hash to one worker fills its lanes, while thread zero waits for a row from another.
constexpr std::string_view skewed_shape = "gather:merging(distribute(scan))";

TEST(Stall, IsResolvedInMemoryOrInAFile) {
  for (const std::uint64_t memory_limit : {1U << 20, 1U}) {
    Settings settings = one_row_packets();
    settings.memory_limit = memory_limit;
    const PreparedPlan prepared(plan_of_shape(skewed_shape, 60), settings);
    const sim::Result result = explore_cleanly([&] { sim::require(run_plan(prepared) == keys_below(60)); }, 50);
    EXPECT_THAT(result.probes, Contains(testing::Key(memory_limit == 1 ? "exchange: overflow to a file"
                                                                       : "exchange: overflow to memory")));
    EXPECT_EQ(run_plan(prepared), keys_below(60));
  }
}

TEST(Stall, IsADeadlockWithItsCycleWhenSpillingIsOff) {
  Settings settings = one_row_packets();
  settings.exchange_spill = false;
  const PreparedPlan prepared(plan_of_shape(skewed_shape, 60), settings);
  Execution execution(prepared);
  const std::optional<Error> error = error_of(execution);
  ASSERT_TRUE(error);
  EXPECT_EQ(error->kind(), ErrorKind::deadlock);
  EXPECT_THAT(error->what(), HasSubstr("waits for space to"));
  const std::vector<WaitEdge>& cycle = execution.deadlock();
  ASSERT_EQ(cycle.size(), 4);
  for (std::size_t i = 0; i < cycle.size(); ++i) EXPECT_EQ(cycle[i].blocker, cycle[(i + 1) % cycle.size()].waiter);
}

TEST(EarlyClose, StopsTheScanLongBeforeItsEnd) {
  const PreparedPlan prepared(plan_of_shape("top(gather(repartition(scan)))", 2000), tiny_settings(2));
  explore_cleanly([&] {
    Profile profile(prepared);
    sim::require(run_plan(prepared, {.observer = &profile}).size() == 3);
    for (const ThreadCounters& thread : profile.threads(3)) sim::require(thread.rows < 100, "the scan stops");
  });
}

TEST(EarlyClose, ByTheClientEndsEveryTask) {
  const PreparedPlan prepared(plan_of_shape("gather(hash_join(repartition(scan) repartition(scan)))", 20),
                              tiny_settings(2));
  explore_cleanly([&] { sim::require(Execution(prepared).next().has_value()); });
}

TEST(Cancel, GivesItsErrorOrTheWholeAnswer) {
  const PreparedPlan prepared(plan_of_shape("gather(hash_join(repartition(scan) repartition(scan)))"),
                              tiny_settings(2));
  std::set<bool> outcomes;
  explore_cleanly(
      [&] {
        WorkerPool pool(4);
        Execution execution(prepared, {.pool = &pool});
        sync::thread canceller([&] { execution.cancel(); });
        try {
          sim::require(sorted(read_keys(execution)) == keys_below(8), "an answer is whole");
          outcomes.insert(true);
        } catch (const Error& error) {
          sim::require(error.kind() == ErrorKind::cancelled, error.what());
          outcomes.insert(false);
        }
        canceller.join();
      },
      2000);
  EXPECT_THAT(outcomes, ElementsAre(false, true));
}

class BadPage final : public Environment {
 public:
  void read_pages(TaskId /*task*/, NodeId /*scan*/, PageRange pages) override {
    if (pages.first <= 5 && 5 < pages.end) throw Error(ErrorKind::io, "page 5 is bad");
  }
};

TEST(FirstError, ReachesTheClientFromAnyDepth) {
  const PreparedPlan prepared(plan_of_shape("gather(sort(distribute(gather:merging(repartition:merging(scan)))))"),
                              tiny_settings(2));
  BadPage disk;
  explore_cleanly([&] {
    Execution execution(prepared, {.environment = &disk});
    const std::optional<Error> error = error_of(execution);
    sim::require(error && error->what() == std::string("page 5 is bad"));
  });
}

TEST(WorkerPool, RunsMoreQueriesAtOnceThanItHasThreadsFor) {
  const PreparedPlan prepared(plan_of_shape("gather:merging(repartition:merging(scan))"), tiny_settings(2));
  const auto three_clients = [&] {
    WorkerPool pool(6);
    std::vector<Keys> answers(3);
    std::vector<sync::thread> clients;
    clients.reserve(answers.size());
    for (Keys& answer : answers) clients.emplace_back([&] { answer = run_plan(prepared, {.pool = &pool}); });
    for (sync::thread& client : clients) client.join();
    EXPECT_THAT(answers, Each(keys_below(8)));
  };
  EXPECT_THAT(explore_cleanly(three_clients).probes, Contains(testing::Key("pool: query waits for its reservation")));
  three_clients();
}

TEST(Profile, PointsOutSkewAndOnlySkew) {
  const PreparedPlan prepared(plan_of_shape("gather(repartition:round_robin(distribute:range(scan)))", 100),
                              tiny_settings(3));
  Profile profile(prepared);
  run_plan(prepared, {.observer = &profile});
  EXPECT_FALSE(profile.is_skewed(1));
  EXPECT_TRUE(profile.is_skewed(2));
}

}  // namespace
}  // namespace reweave::engine
