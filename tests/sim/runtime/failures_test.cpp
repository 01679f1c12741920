#include <optional>
#include <stdexcept>

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

using enum FailureKind;

TEST(Failures, DeadlockNamesItsCycleAndNotItsBystanders) {
  const Result result = explore({}, [] {
    sync::mutex a{Name("a")};
    sync::mutex b{Name("b")};
    sync::thread left(Name("left"), [&] { const sync::unique_lock first(a), second(b); });
    sync::thread right(Name("right"), [&] { const sync::unique_lock first(b), second(a); });
    left.join();
    right.join();
  });
  ASSERT_THAT(result, FailsWith(deadlock));
  EXPECT_THAT(result.failure->message, HasSubstr("the cycle is left -> right -> left"));
  EXPECT_THAT(result.failure->message, HasSubstr("waits for mutex \"b\", held by right  failures_test.cpp:"));
  EXPECT_EQ(result.failure->preemptions, 1U);
}

TEST(Failures, RelockingAndUpgradingDeadlock) {
  sync::mutex plain;
  sync::shared_mutex shared;
  EXPECT_THAT(explore({}, [&] { plain.lock(), plain.lock(); }), FailsWith(deadlock));
  EXPECT_THAT(explore({}, [&] { shared.lock_shared(), shared.lock(); }), FailsWith(deadlock));
}

TEST(Failures, AnAbandonedRunLeavesOuterObjectsUsable) {
  sync::mutex guard;
  EXPECT_THAT(explore({}, [&] { guard.lock(), require(false); }), FailsWith(requirement));
  EXPECT_THAT(explore({}, [&] { const std::lock_guard lock(guard); }), Passes());
  ASSERT_TRUE(guard.try_lock());
  guard.unlock();
}

TEST(Failures, AnAtomicThatIsNeverNotifiedDeadlocks) {
  const Body body = [] {
    sync::atomic<int> flag{0};
    on_threads(2, [&](int index) { index == 0 ? flag.wait(0) : flag.store(1); });
  };
  EXPECT_THAT(explore({}, body), FailsWith(deadlock));
}

TEST(Failures, ExceptionIsNotHiddenByADestructorThatWaits) {
  const Result result = explore({}, [] {
    sync::latch done(1);
    const std::unique_ptr<sync::thread, void (*)(sync::thread*)> joins(new sync::thread([&] { done.wait(); }),
                                                                       [](sync::thread* worker) { worker->join(); });
    throw std::runtime_error("disk full");
  });
  ASSERT_THAT(result, FailsWith(exception));
  EXPECT_EQ(result.failure->message, "uncaught exception in main: disk full");
}

TEST(Failures, TerminateEndsOnlyTheRunAndReplays) {
  const Body body = [] {
    sync::atomic<bool> closed = false;
    sync::thread closer([&] { closed = true; });
    if (closed) std::terminate();
    closer.join();
  };
  const Result result = explore({}, body);
  ASSERT_THAT(result, FailsWith(exception));
  EXPECT_EQ(result.failure->message, "main called std::terminate");
  EXPECT_THAT(explore({.replay = to_token(result.failure->schedule)}, body), FailsWith(exception));
}

TEST(Failures, ExceptionFromANoexceptFunctionCarriesItsMessage) {
  // NOLINTNEXTLINE(bugprone-exception-escape)
  const Result result = explore({}, []() noexcept { std::ignore = std::stoi("no number"); });
  ASSERT_THAT(result, FailsWith(exception));
  EXPECT_EQ(result.failure->message, "uncaught exception in main: stoi");
}

TEST(FailuresDeathTest, TerminateOutsideARunStillCallsTheProgramsHandler) {
  const auto terminate_after_a_run = [] {
    std::set_terminate([] { std::_Exit(7); });
    explore({.schedules = 1}, [] {});
    std::terminate();
  };
  EXPECT_EXIT(terminate_after_a_run(), testing::ExitedWithCode(7), "");
}

TEST(Failures, ExceptionCarriesItsMessage) {
  const Result result = explore({}, [] { on_threads(1, [](int) { throw std::runtime_error("out of cheese"); }); });
  ASSERT_THAT(result, FailsWith(exception));
  EXPECT_THAT(result.failure->message, HasSubstr("thread 1: out of cheese"));
}

TEST(Failures, ThreadsMustBeJoinedOrEnd) {
  sync::latch never(1);
  EXPECT_THAT(explore({}, [] { const sync::thread dropped([] {}); }), FailsWith(unjoined_thread));
  EXPECT_THAT(explore({}, [&] { sync::thread([&] { never.wait(); }).detach(); }), FailsWith(unjoined_thread));
  EXPECT_THAT(explore({}, [] { sync::thread([] { sync::this_thread::yield(); }).detach(); }), Passes());
}

TEST(Failures, EachMisuseIsCaught) {
  const std::vector<Body> misuses{
      [] { sync::mutex().unlock(); },
      [] { sync::mutex().lock(); },
      [] { sync::shared_mutex().unlock_shared(); },
      [] { sync::latch(0).count_down(); },
      [] { sync::binary_semaphore(1).release(); },
      [] {
        sync::mutex guard;
        guard.lock();
        on_threads(1, [&](int) { guard.unlock(); });
      },
      [] {
        sync::mutex guard;
        std::unique_lock lock(guard, std::defer_lock);
        sync::condition_variable().wait_for(lock, 1s);
      },
      [] {
        sync::condition_variable shared;
        on_threads(2, [&](int) {
          sync::mutex own;
          std::unique_lock lock(own);
          shared.wait_for(lock, 1s);
        });
      },
  };
  for (const Body& body : misuses) EXPECT_THAT(explore({}, body), FailsWith(misuse)) << &body - misuses.data();
}

TEST(Failures, EndlessSpinningIsALivelock) {
  const Body body = [] {
    sync::atomic<bool> flag{false};
    on_threads(2, [&](int index) {
      while (!flag.load()) index == 0 ? sync::this_thread::yield() : void();
    });
  };
  EXPECT_THAT(explore({.run = {.max_idle_steps = 1'000}}, body), FailsWith(livelock));
}

TEST(Failures, LongHonestWorkIsNoLivelockThoughAnotherThreadSpins) {
  const Body body = [] {
    sync::atomic<int> count{0};
    on_threads(2, [&](int index) {
      while (count.load() < 3'000) index == 0 ? sync::this_thread::yield() : void(count.fetch_add(1));
    });
  };
  EXPECT_THAT(explore({.schedules = 7, .run = {.max_idle_steps = 500}}, body), Passes());
  EXPECT_THAT(explore({.run = {.max_steps = 500}}, body), FailsWith(step_limit));
}

TEST(Failures, RunningTwiceNamesTheFirstStepThatDiffers) {
  int runs = 0;
  const Result result = explore({.check_determinism = true}, [&] {
    sync::atomic<int> value{0};
    value.store(1);
    ++runs == 2 ? void(value.load()) : value.store(2);
  });
  ASSERT_THAT(result, FailsWith(nondeterminism));
  EXPECT_THAT(result.failure->message, HasSubstr("at step 2"));
}

TEST(Failures, TheMatcherPrintsStepsPlacesAndAToken) {
  const Result result = explore({}, [] {
    sync::atomic<int> value{0, Name("total")};
    value.store(1);
    sync::mark("stored", 1, 2);
    require(false, "too small");
  });
  const std::string printed = ::testing::PrintToString(result);
  EXPECT_THAT(result, ::testing::Not(Passes()));
  EXPECT_THAT(printed, HasSubstr("requirement after 2 steps, 0 preemptions: too small (failures_test.cpp:"));
  EXPECT_THAT(printed, HasSubstr("1  main  store atomic \"total\"  failures_test.cpp:"));
  EXPECT_THAT(printed, HasSubstr("marks stored(1, 2)"));
  EXPECT_THAT(printed, HasSubstr("{.replay = \"s.0x1\"}"));
}

TEST(Failures, BadOptionsAreRefused) {
  EXPECT_THROW(explore({.strategy = "best"}, [] {}), std::invalid_argument);
  EXPECT_THROW(explore({.replay = "s.0y1"}, [] {}), std::invalid_argument);
  EXPECT_THAT(explore({.replay = "s.7x1"}, [] { sync::this_thread::yield(); }), FailsWith(nondeterminism));
  EXPECT_THAT(explore({}, [] { explore({}, [] {}); }), FailsWith(exception));
}

}  // namespace
}  // namespace reweave::sim::test
