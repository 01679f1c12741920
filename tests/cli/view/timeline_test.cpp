#include "cli/view/timeline.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "cli/view/drawing.h"
#include "cli/view/preemptions.h"
#include "tests/browser/samples/samples.h"

namespace reweave::cli {
namespace {

using engine::EventKind;

/// How many packets the buffer of `packet` holds just after moment `index`.
std::ptrdiff_t fill_after(const Timeline& timeline, const PacketTrip& packet, std::uint32_t index) {
  return std::ranges::count_if(timeline.packets, [&](const PacketTrip& other) {
    const bool same_buffer =
        other.consumer == packet.consumer && timeline.moments[other.sent].lane == timeline.moments[packet.sent].lane;
    return same_buffer && other.sent <= index && other.left.value_or(UINT32_MAX) > index;
  });
}

TEST(Timeline, FindsAsManyPreemptionsAsTheSchedulerCounted) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const props::Trace trace = samples::record(samples::grouped_count(12, 5, 3), seed);
    ASSERT_GT(trace.preemptions, 0U);
    EXPECT_EQ(preempted_steps(trace.schedule.steps).size(), trace.preemptions) << "seed " << seed;
    const Drawing drawing(trace);
    EXPECT_EQ(std::ranges::count(drawing.timeline().turns, true, &Turn::preempted), trace.preemptions);
  }
}

TEST(Timeline, AgreesWithTheEngineOnEachPacketAndBuffer) {
  props::Case sample = samples::grouped_count(30, 30, 3);
  sample.settings.insert(sample.settings.end(), {"exchange_packets=3", "packet_rows=2"});
  const Drawing drawing(samples::record(sample));
  const Timeline& timeline = drawing.timeline();
  ASSERT_GE(timeline.packets.size(), 30U);
  for (const PacketTrip& packet : timeline.packets) {
    const engine::Event& send = timeline.moments[packet.sent].what.event;
    const engine::Event& receive = timeline.moments[packet.left.value()].what.event;
    EXPECT_EQ(receive.second, send.second);
    EXPECT_EQ(fill_after(timeline, packet, packet.sent), send.third);
    EXPECT_EQ(fill_after(timeline, packet, *packet.left), receive.third);
  }
}

TEST(Timeline, EmptiesTheBuffersOfAnExchangeThatClosesEarly) {
  props::Case sample = samples::grouped_count(30, 30, 3);
  sample.sql = "SELECT product FROM sales GROUP BY product ORDER BY product LIMIT 1";
  const Drawing drawing(samples::record(sample));
  std::vector<EventKind> ends;
  for (const PacketTrip& packet : drawing.timeline().packets) {
    ends.push_back(drawing.timeline().moments[packet.left.value()].what.event.kind);
  }
  EXPECT_THAT(ends, testing::Contains(EventKind::close));
}

TEST(Timeline, EndsADeadlockWithItsThreadsStillWaiting) {
  const props::Trace trace = samples::deadlock();
  const Drawing drawing(trace);
  const Timeline& timeline = drawing.timeline();
  EXPECT_LT(timeline.steps, trace.schedule.steps.size());
  ASSERT_FALSE(trace.failure->waits.empty());
  for (const engine::WaitEdge& wait : trace.failure->waits) {
    const Span& last = timeline.lanes[timeline.lane_of(wait.waiter).value()].spans.back();
    EXPECT_EQ(last.end, timeline.steps * ticks_per_step);
    EXPECT_EQ(timeline.moments[last.wait.value()].what.event.first, static_cast<std::int64_t>(wait.kind));
  }
}

TEST(Timeline, CountsEventsAsStepsWhenATraceHasNoSteps) {
  props::Trace trace = samples::record(samples::grouped_count(6, 3, 2));
  const std::size_t moments = Drawing(trace).timeline().moments.size();
  trace.schedule.steps.clear();
  const Drawing drawing(trace);
  EXPECT_EQ(drawing.timeline().steps, moments);
  EXPECT_TRUE(drawing.timeline().turns.empty());
}

TEST(Timeline, LeavesOutPacketsForConsumersThatThePlanLacks) {
  props::Trace trace = samples::record(samples::grouped_count(6, 3, 2));
  for (sim::Event& event : trace.schedule.events) {
    if (event.label == std::string_view(label_of(EventKind::send))) event.values[1] = 63;
  }
  EXPECT_TRUE(Drawing(trace).timeline().packets.empty());
}

}  // namespace
}  // namespace reweave::cli
