#include <algorithm>

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

/// As if it had been saved and loaded: no pointer is the same, and names are plain text.
Schedule reloaded(Schedule schedule) {
  for (Step& step : schedule.steps) step.op = *parse_op(to_string(step.op));
  for (Event& event : schedule.events) {
    event.kind = *parse_event_kind(to_string(event.kind));
    event.label = intern(event.label);
    event.thread = Name(intern(event.thread.str()));
  }
  return schedule;
}

class Replay : public ::testing::Test {
 protected:
  Body writing(const Pipeline& pipeline) {
    return [this, pipeline] { output_ = pipeline(); };
  }
  Schedule next_schedule(const Pipeline& pipeline) {
    Schedule schedule = reloaded(run(*portfolio_, writing(pipeline)).schedule);
    original_ = std::exchange(output_, "");
    return schedule;
  }

  std::unique_ptr<Strategy> portfolio_ = make_strategy("portfolio", 1);
  std::string original_;
  std::string output_;
};

TEST_F(Replay, StrictRepeatsEveryStep) {
  for (int round = 0; round < 50; ++round) {
    const Schedule schedule = next_schedule({});
    const Outcome outcome = replay(schedule, writing({}));
    ASSERT_FALSE(outcome.divergence) << outcome.divergence->reason;
    EXPECT_EQ(outcome.digest(), schedule.digest());
    EXPECT_EQ(output_, original_);
  }
}

TEST_F(Replay, StrictStopsAtWhicheverStepOrEventWasAltered) {
  const Schedule schedule = next_schedule({.items = 2});
  const auto stops_at = [&](const Schedule& altered) {
    EXPECT_NE(altered.digest(), schedule.digest());
    return replay(altered, writing({.items = 2})).divergence.value_or(Divergence{9'999}).step;
  };
  for (std::size_t index = 0; index < schedule.steps.size(); ++index) {
    Schedule altered = schedule;
    ++altered.steps[index].object;
    EXPECT_EQ(stops_at(altered), index);
  }
  for (std::size_t index = 0; index < schedule.events.size(); ++index) {
    Schedule altered = schedule;
    ++altered.events[index].values[3];
    EXPECT_EQ(stops_at(altered), schedule.events[index].step);
  }
  Schedule altered = schedule;
  altered.steps.push_back({});
  EXPECT_EQ(stops_at(altered), schedule.steps.size());
  altered.steps.resize(schedule.steps.size() - 1);
  EXPECT_EQ(stops_at(altered), altered.steps.size());
  EXPECT_EQ(stops_at({}), 0U);
}

TEST_F(Replay, GuidedSurvivesAnAddedLock) {
  for (int round = 0; round < 60; ++round) {
    Pipeline pipeline{.items = 6, .extra_lock = round % 3 == 0, .marks_outside_lock = round % 2 == 0};
    const Schedule schedule = next_schedule(pipeline);
    pipeline.extra_lock = true;
    ASSERT_EQ(replay(schedule, writing(pipeline)).divergence.has_value(), round % 3 != 0);
    const Outcome outcome = replay_guided({.events = schedule.events}, writing(pipeline));
    ASSERT_FALSE(outcome.divergence) << round << ": " << outcome.divergence->reason;
    EXPECT_EQ(output_, original_);
    EXPECT_FALSE(replay(outcome.schedule, writing(pipeline)).divergence);
  }
}

TEST_F(Replay, GuidedIgnoresLabelsThatTheScheduleLacks) {
  Schedule schedule = next_schedule({});
  std::erase_if(schedule.events, [](const Event& event) { return event.label == std::string_view("send"); });
  EXPECT_FALSE(replay_guided(schedule, writing({.extra_lock = true})).divergence);
  EXPECT_EQ(output_, original_);
}

TEST_F(Replay, GuidedDivergesWhereItCannotFollow) {
  Schedule schedule = next_schedule({.items = 2});
  EXPECT_TRUE(replay_guided(schedule, [] {}).divergence);
  const auto receive = std::ranges::find(schedule.events, std::string_view("receive"), &Event::label);
  std::rotate(schedule.events.begin(), receive, receive + 1);
  const Outcome outcome = replay_guided(schedule, writing({.items = 2}));
  ASSERT_TRUE(outcome.divergence);
  EXPECT_THAT(outcome.divergence->reason, HasSubstr("marks receive"));
}

TEST_F(Replay, GuidedFindsTheUnmarkedStepsThatAMarkDependsOn) {
  const Body body = [] {
    sync::atomic<int> counter{0};
    on_threads(2, [&](int index) {
      for (int count = 0; count < 3; ++count)
        index == 0 ? void(counter.fetch_add(1)) : sync::mark("saw", counter.load());
    });
  };
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_FALSE(replay_guided(run_once(body, seed).schedule, body).divergence) << seed;
  }
}

TEST_F(Replay, NearbyFollowsFirstAndThenStrays) {
  const Schedule schedule = next_schedule({});
  for (const bool extra_lock : {false, true}) {
    const std::unique_ptr<Strategy> nearby = make_nearby(schedule, 1);
    std::set<std::string> outputs;
    for (int round = 0; round < 50; ++round) {
      const Outcome outcome = run(*nearby, writing({.extra_lock = extra_lock}));
      ASSERT_FALSE(outcome.failure || outcome.divergence);
      EXPECT_TRUE(round > 0 || output_ == original_);
      outputs.insert(output_);
    }
    EXPECT_GT(outputs.size(), 5U);
  }
  EXPECT_FALSE(run(*make_nearby(schedule, 1), writing({.items = 8})).failure);
}

}  // namespace
}  // namespace reweave::sim::test
