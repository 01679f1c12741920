#include <cerrno>
#include <stdexcept>
#include <thread>

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

TEST(Run, EachFiberHasItsOwnExceptionAndErrno) {
  const auto rethrow_own = [](int index) {
    try {
      try {
        throw std::runtime_error(std::to_string(index));
      } catch (const std::runtime_error&) {
        errno = index;
        sync::this_thread::yield();
        require(errno == index, "errno");
        throw;
      }
    } catch (const std::runtime_error& error) {
      require(error.what() == std::to_string(index), "exception");
    }
  };
  EXPECT_THAT(explore({.schedules = 100}, [&] { on_threads(3, rethrow_own); }), Passes());
}

int recurse_with_kilobyte_frames(int depth) {
  volatile char frame[1'024] = {1};
  return depth == 0 ? 0 : recurse_with_kilobyte_frames(depth - 1) + frame[0];
}

TEST(Run, StacksAreRoomyAndCanBeResized) {
  EXPECT_FALSE(run_once([] { require(recurse_with_kilobyte_frames(4'000) == 4'000); }).failure);
  EXPECT_FALSE(run_once([] { require(recurse_with_kilobyte_frames(20'000) == 20'000); }, 1, {.stack_bytes = 64U << 20U})
                   .failure);
}

TEST(Run, HoldsAThousandThreadsAtOnce) {
  const Outcome outcome = run_once([] {
    sync::latch all_here(1'000);
    on_threads(1'000, [&](int) { all_here.arrive_and_wait(); });
  });
  EXPECT_FALSE(outcome.failure);
}

TEST(Run, OsThreadsEachRunTheirOwn) {
  const Body body = Pipeline();
  std::uint64_t elsewhere = 0;
  std::thread other([&] { elsewhere = run_once(body).digest(); });
  const std::uint64_t here = run_once(body).digest();
  other.join();
  EXPECT_EQ(here, elsewhere);
}

TEST(Run, LogsMarksUnderTheThreadsCurrentNameAndCountsProbes) {
  const Outcome outcome = run_once([] {
    sync::mark("before");
    sync::this_thread::yield();
    sync::this_thread::set_name(Name("worker {}", 3));
    sync::mark("after", 1, 2, 3, 4);
    for (const char* label : {"rare", intern("rare"), "other"}) sync::probe(label);
  });
  const std::vector<Event>& events = outcome.schedule.events;
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[0].thread.str(), "main");
  EXPECT_EQ(events[1].thread.str(), "worker 3");
  EXPECT_EQ(events[1].step, 1U);
  EXPECT_THAT(events[1].values, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(outcome.probes, ElementsAre(::testing::FieldsAre("rare", 2), ::testing::FieldsAre("other", 1)));
}

TEST(Run, BreaksOnceAtEachStepWithTheScheduleSoFar) {
  const Body body = Pipeline{.items = 2};
  const Outcome whole = run_once(body);
  for (std::uint64_t step = 0; step < whole.steps(); ++step) {
    std::vector<Schedule> seen;
    replay(whole.schedule, body, {.breakpoint = {step, [&] { seen.push_back(*current_schedule()); }}});
    ASSERT_EQ(seen.size(), 1U);
    EXPECT_EQ(seen[0].steps.size(), step + 1);
    const Outcome resumed = replay(seen[0], body);
    EXPECT_FALSE(resumed.divergence) << resumed.divergence->reason;
  }
  EXPECT_EQ(current_schedule(), nullptr);
}

TEST(Run, AwaitStepActsAtThatStepOrSaysItNeverCame) {
  for (const std::uint64_t step : {20, 21, 40, 5'000}) {
    bool came = false;
    const Body body = [&] {
      sync::atomic<int> signal{0};
      sync::latch started(1);
      sync::thread intruder([&] {
        started.count_down();
        came = await_step(step);
        signal.store(1);
        sync::mark("signalled");
      });
      started.wait();
      for (int count = 0; count < 50; ++count) signal.fetch_add(2);
      intruder.join();
    };
    const Outcome outcome = run_once(body, 1, {.freedoms = {.spurious_wakes = false}});
    EXPECT_EQ(came, step < 5'000);
    EXPECT_EQ(outcome.schedule.events.at(0).step, came ? step + 1 : outcome.steps() - 2);
    EXPECT_FALSE(replay(outcome.schedule, body).divergence);
  }
}

TEST(Run, TimeOutsComeEarlyUnlessToldOtherwise) {
  const auto program = [] {
    sync::binary_semaphore done(0);
    sync::thread worker([&] {
      sync::this_thread::sleep_for(1s);
      done.release();
    });
    const bool in_time = done.try_acquire_for(std::chrono::hours::max());
    worker.join();
    return in_time ? "in time" : "timed out";
  };
  EXPECT_THAT(outputs_of({.schedules = 100}, program), ElementsAre("in time", "timed out"));
  EXPECT_THAT(outputs_of({.schedules = 100, .run = {.freedoms = {.early_timeouts = false}}}, program),
              ElementsAre("in time"));
}

TEST(Run, PollingForASleeperOrForTheClockEnds) {
  const Body body = [] {
    sync::atomic<bool> awake{false};
    sync::thread sleeper([&] {
      sync::this_thread::sleep_for(1h);
      awake.store(true);
    });
    while (!awake.load()) sync::this_thread::yield();
    for (const auto end = sync::steady_clock::now() + 1s; sync::steady_clock::now() < end;) sync::this_thread::yield();
    sleeper.join();
  };
  EXPECT_THAT(explore({.schedules = 7, .run = {.freedoms = {.early_timeouts = false}}}, body), Passes());
}

}  // namespace
}  // namespace reweave::sim::test
