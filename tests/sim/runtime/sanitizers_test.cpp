// Each test holds in any build. Under a sanitizer it also shows that there is no false report, and no missed race.

#include "sim/runtime/sanitizers.h"

#include <cstdlib>

#include <memory>
#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

TEST(Sanitizers, CopiesOfASharedPointerDoNotRace) {
  const Body copy = [] {
    const auto shared = std::make_shared<int>(1);
    on_threads(2, [&](int) { require(*std::shared_ptr<int>(shared) == 1, "a copy points at the same"); });
  };
  EXPECT_FALSE(run_once(copy, 1).failure);
}

TEST(Sanitizers, AnAbandonedRunIsNoLeakAndPoisonsNoLaterRun) {
  const Body stuck = [] {
    sync::latch never(1);
    on_threads(2, [&, captured = std::vector<int>(100)](int) {
      const std::vector<std::string> local(3, std::string(100, 'x'));
      never.wait();
    });
  };
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_EQ(run_once(stuck, seed).failure->kind, FailureKind::deadlock);
    EXPECT_FALSE(run_once(Pipeline(), seed).failure);
  }
}

/// Exits with 0 if the race is found exactly when ThreadSanitizer is there, and on a schedule that has it.
[[noreturn]] void look_for_a_race_on_some_schedules() {
  bool raced = false;
  const Result result = explore({.schedules = 100}, [&] {
    sync::atomic<bool> published{false};
    int data = 0;
    sync::thread writer([&] {
      data = 1;
      published.store(true, std::memory_order_relaxed);
    });
    raced = published.load(std::memory_order_relaxed) && data == 1;
    writer.join();
  });
  const bool found = result.failure && result.failure->kind == FailureKind::data_race && raced;
  std::quick_exit(found == has_tsan() ? 0 : 1);
}

TEST(SanitizersDeathTest, ADataRaceIsTiedToItsSchedule) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(look_for_a_race_on_some_schedules(), ::testing::ExitedWithCode(0), has_tsan() ? "data race" : "");
}

}  // namespace
}  // namespace reweave::sim::test
