#include "tests/sim/bugs/bugs.h"

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

class KnownBug : public ::testing::TestWithParam<Bug> {
 protected:
  static Result search(Twin twin, Options options) {
    options.run.max_idle_steps = 5'000;
    return explore(options, [&] { GetParam().program(twin); });
  }
};

TEST_P(KnownBug, IsFoundByThePortfolioOnTwentySeeds) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_THAT(search(Twin::buggy, {.schedules = 10'000, .seed = seed, .shrink = false}), FailsWith(GetParam().kind));
  }
}

TEST_P(KnownBug, ReplaysFromItsToken) {
  const Result found = search(Twin::buggy, {.schedules = 10'000});
  ASSERT_TRUE(found.failure);
  const Result again = search(Twin::buggy, {.replay = to_token(found.failure->schedule)});
  ASSERT_THAT(again, FailsWith(GetParam().kind));
  EXPECT_EQ(again.failure->schedule.digest(), found.failure->schedule.digest());
}

TEST_P(KnownBug, HasAFixedTwinThatPasses) {
  EXPECT_THAT(search(Twin::fixed, {.schedules = 140, .check_determinism = true}), Passes());
}

INSTANTIATE_TEST_SUITE_P(Suite, KnownBug, ::testing::ValuesIn(bugs()), [](const auto& bug) { return bug.param.name; });

}  // namespace
}  // namespace reweave::sim::test
