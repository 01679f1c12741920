#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

/// Two threads each count to 20 without a lock, among bystanders.
int racy_total() {
  sync::atomic<int> total{0};
  sync::atomic<int> noise{0};
  on_threads(4, [&](int index) {
    for (int count = 0; count < 20; ++count) index < 2 ? total.store(total.load() + 1) : void(noise.fetch_add(1));
  });
  return total.load();
}

TEST(Shrink, ReachesOnePreemptionForAFailureThatOnlyTheCallerSees) {
  int total = 0;
  const Body body = [&] { total = racy_total(); };
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Outcome found = run_once(body, seed);
    ASSERT_GT(found.preemptions, 40U);
    const Outcome shrunk = shrink(found.schedule, body, [&](const Outcome&) { return total < 40; }, {.max_runs = 300});
    EXPECT_FALSE(shrunk.divergence);
    EXPECT_EQ(shrunk.preemptions, 1U);
    EXPECT_LT(total, 40);
  }
}

TEST(Shrink, KeepsThePreemptionsThatTheFailureNeeds) {
  const Body body = [] {
    sync::atomic<int> word{0};
    on_threads(2, [&](int index) {
      for (int count = 0; count < 3; ++count) sync::mark("saw", word.exchange(index + 1));
    });
  };
  const auto alternates = [](const Outcome& outcome) {
    std::string seen;
    for (const Event& event : outcome.schedule.events) seen += std::to_string(event.values[0]);
    return seen == "012121";
  };
  const std::unique_ptr<Strategy> random = make_strategy("random", 1);
  Outcome found;
  while (!alternates(found)) found = run(*random, body);
  // Of the five changes of thread, the last follows a thread's end.
  EXPECT_EQ(shrink(found.schedule, body, alternates).preemptions, 4U);
}

TEST(Shrink, ZeroesEveryChoiceThatDoesNotMatter) {
  const Result result = explore({}, [] {
    std::array<std::uint32_t, 30> choices{};
    for (std::uint32_t& choice : choices) choice = sync::choose("digit", 4);
    require(choices[17] != 3);
  });
  ASSERT_TRUE(result.failure);
  EXPECT_EQ(to_token(result.failure->schedule), "s.0c18=3");
}

TEST(Shrink, SaysSoIfTheScheduleDoesNotFail) {
  const Body body = Pipeline();
  EXPECT_TRUE(shrink(run_once(body).schedule, body, [](const Outcome&) { return false; }).divergence);
}

}  // namespace
}  // namespace reweave::sim::test
