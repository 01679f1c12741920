#include <gmock/gmock.h>
#include <reweave/sim.h>

#include "props/machines/exchange_machine.h"
#include "props/machines/pool_machine.h"
#include "props/machines/supplier_machine.h"

namespace reweave::props {
namespace {

using testing::Contains;
using testing::Key;

template <typename Script>
sim::Result explore_every_schedule(void (*machine)(const Script&), const Script& script) {
  return sim::explore(
      {.schedules = 20'000'000, .strategy = "exhaustive", .run = {.freedoms = {.spurious_wakes = false}}},
      [&] { machine(script); });
}

TEST(ExchangeMachine, EveryScheduleOfAStallAtTwoProducersAndTwoConsumersEnds) {
  for (const bool first_closes : {false, true}) {
    for (const bool second_closes : {false, true}) {
      // Each producer overfills the lane to the consumer that waits for the other.
      const ExchangeScript script{.producers = {{0, 0}, {1, 1}},
                                  .consumers = {{{1}, first_closes}, {{0}, second_closes}}};
      const sim::Result result = explore_every_schedule(run_exchange_machine, script);
      EXPECT_FALSE(result.failure) << result;
      EXPECT_EQ(result.coverage, sim::Coverage::complete) << result;
      EXPECT_GE(result.probes.at("exchange: stall resolved"), result.schedules);
    }
  }
}

TEST(ExchangeMachine, EveryScheduleOfDemandRoutingDeliversEachPacketOnce) {
  const ExchangeScript script{.producers = {{0, 0}}, .consumers = {{}, {.closes_early = true}}, .on_demand = true};
  const sim::Result result = explore_every_schedule(run_exchange_machine, script);
  EXPECT_FALSE(result.failure) << result;
  EXPECT_EQ(result.coverage, sim::Coverage::complete) << result;
}

TEST(ExchangeMachine, AStalledLaneOverflowsToAFileWhenMemoryIsSpent) {
  const ExchangeScript script{
      .producers = {{0, 0, 0}, {1, 1, 1}}, .consumers = {{.reads = {1}}, {.reads = {0}}}, .overflows_to_file = true};
  const sim::Result result = sim::explore({.schedules = 200}, [&] { run_exchange_machine(script); });
  EXPECT_FALSE(result.failure) << result;
  EXPECT_THAT(result.probes, Contains(Key("exchange: overflow to a file")));
}

TEST(SupplierMachine, EveryScheduleGrantsEachPageOnce) {
  const sim::Result result = explore_every_schedule(run_supplier_machine, {.workers = 2, .pages = 4, .grant_pages = 2});
  EXPECT_FALSE(result.failure) << result;
  EXPECT_EQ(result.coverage, sim::Coverage::complete) << result;
}

TEST(PoolMachine, QueriesThatTogetherPassTheCapacityTakeTurns) {
  const PoolScript script{.capacity = 3, .queries = {{2, 2}, {2, 2}, {4, 4}, {1, 1, true}}};
  const sim::Result result = sim::explore({.schedules = 1'000}, [&] { run_pool_machine(script); });
  EXPECT_FALSE(result.failure) << result;
  EXPECT_THAT(result.probes, Contains(Key("pool: query waits for its reservation")));
}

}  // namespace
}  // namespace reweave::props
