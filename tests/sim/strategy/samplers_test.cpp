#include <map>

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

class EveryStrategy : public ::testing::TestWithParam<std::string_view> {
 protected:
  static Options with(std::uint64_t schedules, std::uint64_t seed = 1) {
    return {.schedules = schedules, .seed = seed, .strategy = std::string(GetParam())};
  }
};

TEST_P(EveryStrategy, RepeatsItselfForOneSeed) {
  const std::set<std::string> outputs = outputs_of(with(20), Pipeline());
  EXPECT_GT(outputs.size(), 1U);
  EXPECT_EQ(outputs_of(with(20), Pipeline()), outputs);
  EXPECT_EQ(outputs_of(with(20, 2), Pipeline()) == outputs, GetParam() == "exhaustive");
}

TEST_P(EveryStrategy, ReachesEveryOrderAndEveryChoice) {
  const auto program = [] {
    sync::mutex guard;
    std::string order;
    on_threads(3, [&](int index) {
      const std::lock_guard lock(guard);
      order += std::to_string(index);
    });
    return order + std::to_string(sync::choose("suffix", 2));
  };
  EXPECT_EQ(outputs_of(with(3'000), program).size(), 12U);
}

TEST_P(EveryStrategy, DoesNotStarveTheThreadThatOthersPollFor) {
  const Body body = [] {
    sync::atomic<bool> flag{false};
    sync::mutex guard;
    bool set = false;
    on_threads(3, [&](int index) {
      if (index == 2) {
        flag.store(true);
        const std::lock_guard lock(guard);
        set = true;
      }
      for (bool seen = false; !seen;) seen = index == 0 ? flag.load() : ((void)std::lock_guard(guard), set);
    });
  };
  EXPECT_THAT(explore(with(8), body), Passes());
}

INSTANTIATE_TEST_SUITE_P(Named, EveryStrategy, ::testing::ValuesIn(strategy_names()),
                         [](const auto& name) { return std::string(name.param); });

TEST(Uniform, PutsALoneAccessAnywhereAmongManyEquallyOften) {
  std::map<int, int> counts;
  explore({.schedules = 2'000, .strategy = "uniform"}, [&] {
    sync::atomic<int> counter{0};
    on_threads(2, [&](int index) {
      for (int count = 0; count < (index == 0 ? 9 : 0); ++count) counter.fetch_add(1);
      if (index == 1) ++counts[counter.load()];
    });
  });
  ASSERT_EQ(counts.size(), 10U);
  for (const auto& [position, count] : counts) EXPECT_NEAR(count, 200, 60) << position;
}

}  // namespace
}  // namespace reweave::sim::test
