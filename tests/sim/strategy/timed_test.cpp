#include <stdexcept>

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

struct Milliseconds {
  double elapsed = 0;
  double cpu = 0;
};

Milliseconds time_on(const Machine& machine, const Body& body) {
  const std::unique_ptr<TimedStrategy> timed = make_timed(machine);
  const Outcome outcome = run_twice(*timed, body);
  EXPECT_FALSE(outcome.failure || outcome.divergence);
  constexpr std::chrono::duration<double, std::milli> unit(1);
  return {timed->elapsed() / unit, timed->cpu_time() / unit};
}

TEST(Timed, ThreadsShareTheCores) {
  for (const std::uint32_t cores : {1, 2, 8, 16}) {
    const Milliseconds time =
        time_on({.cores = cores, .thread_start = 0ns}, [] { on_threads(8, [](int) { sync::spend(10ms); }); });
    EXPECT_NEAR(time.elapsed, 80.0 / std::min(cores, 8U), 0.01);
    EXPECT_NEAR(time.cpu, 80, 0.01);
  }
}

TEST(Timed, WorkUnderALockIsSerialAndSleepIsFree) {
  const Milliseconds time = time_on({.thread_start = 0ns}, [] {
    sync::mutex guard;
    on_threads(4, [&](int) {
      sync::this_thread::sleep_for(100ms);
      const std::lock_guard lock(guard);
      sync::spend(10ms);
    });
    require(sync::steady_clock::now().time_since_epoch() >= 140ms);
  });
  EXPECT_NEAR(time.elapsed, 140, 0.01);
  EXPECT_NEAR(time.cpu, 40, 0.01);
}

TEST(Timed, StartingThreadsCostsTheirParent) {
  const Milliseconds time =
      time_on({.cores = 8, .thread_start = 1ms}, [] { on_threads(4, [](int) { sync::spend(10ms); }); });
  EXPECT_NEAR(time.elapsed, 14, 0.01);
  EXPECT_NEAR(time.cpu, 44, 0.01);
}

TEST(Timed, ASlowThreadTakesCorrespondinglyLessWork) {
  std::array<int, 2> taken{};
  time_on({.speeds = {{"worker 1", 0.25}}}, [&] {
    sync::atomic<int> left{500};
    taken = {};
    on_threads(2, [&](int index) {
      sync::this_thread::set_name(Name("worker {}", index));
      for (; left.fetch_sub(1) > 0; ++taken[index]) sync::spend(1ms);
    });
  });
  EXPECT_THAT(taken, ElementsAre(400, 100));
}

TEST(Timed, AWaitTimesOutOnlyIfTheWorkIsLonger) {
  for (const auto work : {5ms, 15ms}) {
    time_on({}, [&] {
      sync::binary_semaphore done(0);
      sync::thread worker([&] { sync::spend(work), done.release(); });
      require(done.try_acquire_for(10ms) == (work < 10ms));
      worker.join();
    });
  }
}

TEST(Timed, RefusesAnImpossibleMachine) {
  EXPECT_THROW(make_timed({.cores = 0}), std::invalid_argument);
  EXPECT_THROW(make_timed({.speeds = {{"main", 0}}}), std::invalid_argument);
}

}  // namespace
}  // namespace reweave::sim::test
