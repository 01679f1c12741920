#include <array>
#include <stdexcept>
#include <system_error>

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

enum class Backend : std::uint8_t { native, simulated, recorded };
constexpr std::array<const char*, 3> backend_names{"native", "simulated", "recorded"};

/// A program must behave alike on every back end, and its recording must replay.
class Primitives : public ::testing::TestWithParam<Backend> {
 protected:
  static void check(const Body& body) {
    if (GetParam() == Backend::native) return body();
    if (GetParam() == Backend::simulated) {
      EXPECT_THAT(explore({.schedules = 70, .check_determinism = true}, body), Passes());
      return;
    }
    const Schedule schedule = record(body);
    const Outcome outcome = replay(schedule, body);
    ASSERT_FALSE(outcome.divergence) << outcome.divergence->reason;
    EXPECT_FALSE(outcome.failure);
    EXPECT_EQ(outcome.digest(), schedule.digest());
  }
};

TEST_P(Primitives, MutexesExclude) {
  check([] {
    sync::mutex first;
    sync::mutex second;
    int count = 0;
    on_threads(4, [&](int index) {
      const std::scoped_lock lock(index % 2 == 0 ? first : second, index % 2 == 0 ? second : first);
      const int before = count;
      sync::this_thread::yield();
      count = before + 1;
    });
    require(count == 4);
  });
}

TEST_P(Primitives, SharedMutexAdmitsReadersTogetherAndWritersAlone) {
  check([] {
    sync::shared_mutex guard;
    sync::latch both_reading(2);
    int value = 0;
    on_threads(4, [&](int index) {
      if (index < 2) {
        const std::shared_lock lock(guard);
        both_reading.arrive_and_wait();
        require(value % 2 == 0);
        return;
      }
      both_reading.wait();
      std::unique_lock lock(guard, std::try_to_lock);
      if (!lock) lock.lock();
      ++value;
      sync::this_thread::yield();
      ++value;
    });
    require(value == 4 && guard.try_lock_shared());
    guard.unlock_shared();
  });
}

TEST_P(Primitives, TimedWaitTimesOutNoSoonerThanItsDeadline) {
  check([] {
    sync::mutex guard;
    sync::condition_variable never_notified;
    std::unique_lock lock(guard);
    const auto start = sync::steady_clock::now();
    require(!never_notified.wait_for(lock, 1ms, [] { return false; }));
    sync::this_thread::sleep_for(1ms);
    require(sync::steady_clock::now() - start >= 2ms);
  });
}

TEST_P(Primitives, AtomicsComputeAsInStd) {
  check([] {
    sync::atomic<unsigned> bits{0};
    sync::atomic<int> count;
    on_threads(3, [&](int index) {
      bits |= 1U << static_cast<unsigned>(index);
      ++count;
    });
    int expected = 2;
    require(!count.compare_exchange_weak(expected, 9) && expected == 3 && count.exchange(5) == 3 && count-- == 5);
    require(bits == 7 && (bits ^= 2) == 5 && (bits &= 4) == 4);
    std::array<int, 2> array{};
    sync::atomic<int*> pointer{array.data()};
    require(++pointer == &array[1]);
  });
}

TEST_P(Primitives, AtomicWaitEndsOnANotifiedChange) {
  check([] {
    sync::atomic<int> turn{0};
    on_threads(3, [&](int index) {
      for (int seen = turn.load(); seen != index; seen = turn.load()) turn.wait(seen);
      turn.store(index + 1);
      turn.notify_all();
    });
    require(turn.load() == 3);
  });
}

TEST_P(Primitives, SemaphoreBoundsItsHolders) {
  check([] {
    sync::counting_semaphore<2> permits(2);
    sync::atomic<int> holders{0};
    on_threads(4, [&](int) {
      permits.acquire();
      require(++holders <= 2);
      --holders;
      permits.release();
    });
  });
}

TEST_P(Primitives, BarrierCompletesEachPhaseOnce) {
  check([] {
    int phases = 0;
    sync::barrier barrier(3, [&] { ++phases; });
    on_threads(3, [&](int index) {
      if (index == 0) return barrier.arrive_and_drop();
      for (int phase = 1; phase <= 2; ++phase) {
        barrier.arrive_and_wait();
        require(phases == phase);
      }
    });
  });
}

TEST_P(Primitives, ThreadsTakeArgumentsAndHaveDistinctIds) {
  check([] {
    sync::thread::id seen{};
    sync::thread child([&](std::unique_ptr<int> gift) { seen = *gift == 1 ? sync::this_thread::get_id() : seen; },
                       std::make_unique<int>(1));
    const sync::thread::id id = child.get_id();
    sync::thread moved = std::move(child);
    moved.join();
    require(seen == id && id != sync::this_thread::get_id() && moved.get_id() == sync::thread::id());
    EXPECT_THROW(moved.join(), std::system_error);
  });
}

TEST_P(Primitives, SpinLoopsMakeProgress) {
  check([] {
    sync::atomic<int> turn{0};
    on_threads(3, [&](int index) {
      while (turn.load() != 2 - index) sync::this_thread::yield();
      turn.fetch_add(1);
    });
  });
}

INSTANTIATE_TEST_SUITE_P(EveryBackend, Primitives,
                         ::testing::Values(Backend::native, Backend::simulated, Backend::recorded),
                         [](const auto& backend) { return backend_names[static_cast<int>(backend.param)]; });

TEST(Hints, DoNothingOnOsThreads) {
  sync::probe("probe");
  sync::mark("mark");
  EXPECT_EQ(sync::choose("choice", 100), 0U);
  EXPECT_FALSE(sync::is_simulated());
  EXPECT_THROW(require(false), std::logic_error);
}

TEST(Name, FillsAtMostTwoHoles) {
  EXPECT_EQ(Name("branch {} worker {}", 2, -1).str(), "branch 2 worker -1");
  EXPECT_EQ(Name("{}{}{}", 1, 2).str(), "12{}");
  EXPECT_EQ(Name().str(), "");
}

}  // namespace
}  // namespace reweave::sim::test
