#include <array>

#include "sim/strategy/random.h"
#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

/// Each thread appends its number `turns` times under one lock.
std::string lock_order(int threads, int turns) {
  sync::mutex guard;
  std::string order;
  on_threads(threads, [&](int index) {
    for (int turn = 0; turn < turns; ++turn) {
      const std::lock_guard lock(guard);
      order += std::to_string(index);
    }
  });
  return order;
}

TEST(Exhaustive, RunsEachLockOrderOnce) {
  const Result result = explore(exhaustively(), [] { lock_order(3, 2); });
  EXPECT_EQ(result.coverage, Coverage::complete);
  EXPECT_EQ(result.schedules, 90U);
  EXPECT_EQ(outputs_of(exhaustively(), [] { return lock_order(3, 2); }).size(), 90U);  // 6! / 2!^3
  EXPECT_EQ(outputs_of(exhaustively({.reduce = false}), [] { return lock_order(2, 2); }).size(), 6U);
}

TEST(Exhaustive, NeedsOneScheduleForIndependentThreads) {
  const Body body = [] { on_threads(6, [](int) { sync::atomic<int>().store(1); }); };
  EXPECT_EQ(explore(exhaustively(), body).schedules, 1U);
}

TEST(Exhaustive, StoreBufferingHasThreeOutcomes) {
  const auto program = [] {
    std::array<sync::atomic<int>, 2> flags;
    std::string seen = "..";
    on_threads(2, [&](int index) {
      flags[index].store(1);
      seen[index] = flags[1 - index].load() == 1 ? '1' : '0';
    });
    return seen;
  };
  EXPECT_THAT(outputs_of(exhaustively(), program), ElementsAre("01", "10", "11"));
  EXPECT_THAT(outputs_of(exhaustively({.reduce = false}), program), ElementsAre("01", "10", "11"));
  EXPECT_THAT(outputs_of(exhaustively({.max_preemptions = 0}), program), ElementsAre("01", "10"));
}

TEST(Exhaustive, SaysWhatItCovered) {
  const Body body = [] { lock_order(2, 2); };
  EXPECT_EQ(explore({.schedules = 2, .strategy = "exhaustive"}, body).coverage, Coverage::partial);
  EXPECT_EQ(explore(exhaustively({.max_preemptions = 1}), body).coverage, Coverage::bounded);
  EXPECT_EQ(explore(exhaustively({.max_preemptions = 50}), body).coverage, Coverage::complete);
  const Body spins = [] {
    sync::atomic<bool> flag{false};
    sync::thread setter([&] { flag.store(true); });
    while (!flag.load()) sync::this_thread::yield();
    setter.join();
  };
  EXPECT_EQ(explore(exhaustively(), spins).coverage, Coverage::bounded);
}

TEST(Exhaustive, ReductionStillFindsAUseAfterDestruction) {
  const Body body = [] {
    std::optional<sync::atomic<int>> shared(0);
    sync::atomic<int>& target = *shared;
    sync::atomic<int> unrelated;
    on_threads(2, [&](int index) { index == 0 ? target.store(1) : (unrelated.store(1), shared.reset()); });
  };
  EXPECT_THAT(explore(exhaustively(), body), FailsWith(FailureKind::misuse));
}

TEST(Exhaustive, ReductionKeepsAWaitThatEndsBetweenTwoUpdates) {
  for (const bool timed : {false, true}) {
    const auto program = [&] {
      sync::mutex guard;
      sync::condition_variable changed;
      int value = 0;
      std::unique_lock lock(guard);
      sync::thread updater([&] {
        for (int next = 1; next <= 3; ++next) {
          const std::lock_guard updating(guard);
          value = next;
          if (next == 3) changed.notify_one();
        }
      });
      timed ? void(changed.wait_for(lock, 1s)) : changed.wait(lock);
      const int seen = value;
      lock.unlock();
      updater.join();
      return std::to_string(seen);
    };
    Options options = exhaustively();
    options.run.freedoms.spurious_wakes = !timed;
    EXPECT_THAT(outputs_of(options, program), ElementsAre("0", "1", "2", "3"));
  }
}

TEST(Exhaustive, NoticesAProgramThatChangesBetweenRuns) {
  int runs = 0;
  EXPECT_THAT(explore(exhaustively(), [&] { lock_order(++runs == 1 ? 3 : 1, 1); }),
              FailsWith(FailureKind::nondeterminism));
}

/// A few threads of a few operations, drawn from a seed. What a thread does next depends on what it has seen.
class DrawnProgram {
 public:
  explicit DrawnProgram(std::uint64_t seed) {
    Random random(seed);
    threads_.resize(2 + random.below(2));
    for (std::vector<std::uint32_t>& actions : threads_) {
      actions.resize(threads_.size() == 2 ? 2 + random.below(2) : 1 + (&actions == threads_.data() ? 1 : 0));
      for (std::uint32_t& action : actions) action = random.below(2 * kinds);
    }
  }

  /// What each thread saw, in each run; and whether it then deadlocked.
  std::set<std::string> behaviours(const ExhaustiveOptions& options) const {
    std::set<std::string> found;
    const std::unique_ptr<Strategy> search = make_exhaustive(options);
    while (search->coverage() == Coverage::partial) {
      std::vector<std::string> seen(threads_.size());
      const Outcome outcome = run(*search, [&] { perform(seen); });
      std::string behaviour(outcome.failure ? to_string(outcome.failure->kind) : "");
      for (const std::string& part : seen) behaviour += "|" + part;
      found.insert(behaviour);
    }
    return found;
  }

 private:
  static constexpr std::uint32_t kinds = 11;

  struct Shared {
    std::array<sync::atomic<int>, 2> atomics;
    std::array<sync::mutex, 2> mutexes;
    std::array<int, 2> guarded{};
    sync::condition_variable changed;
    sync::shared_mutex table;
    int table_value = 0;
  };

  static int act(Shared& shared, std::uint32_t kind, std::size_t which) {
    switch (kind) {
      case 0:
        return shared.atomics[which].load();
      case 1:
        return shared.atomics[which].fetch_add(1);
      case 2:
        return (void)std::lock_guard(shared.mutexes[which]), ++shared.guarded[which];
      case 3:
        return std::unique_lock(shared.mutexes[which], std::try_to_lock) ? 7 : 8;
      case 4:
        return (void)std::lock_guard(shared.mutexes[which]), (void)std::lock_guard(shared.mutexes[1 - which]),
               ++shared.guarded[0];
      case 5: {
        std::unique_lock lock(shared.mutexes[0]);
        if (shared.guarded[0] == 0) shared.changed.wait(lock);
        return shared.guarded[0];
      }
      case 6:
        return which == 0 ? shared.changed.notify_one() : shared.changed.notify_all(), 0;
      case 7:
        return std::shared_lock(shared.table), shared.table_value;
      case 8:
        return (void)std::lock_guard(shared.table), ++shared.table_value;
      case 9:
        return (void)std::lock_guard(shared.mutexes[0]), shared.atomics[which].fetch_add(1);
      default:
        return static_cast<int>(sync::choose("value", 2));
    }
  }

  void perform(std::vector<std::string>& seen) const {
    Shared shared;
    const auto play = [&](int index) {
      int last = 0;
      for (const std::uint32_t action : threads_[index]) {
        last = act(shared, action / 2, (action + last) % 2);
        seen[index] += std::to_string(last);
      }
    };
    sync::thread second(play, 1);
    sync::thread third = threads_.size() > 2 ? sync::thread(play, 2) : sync::thread();
    play(0);
    second.join();
    if (third.joinable()) third.join();
  }

  std::vector<std::vector<std::uint32_t>> threads_;
};

TEST(Exhaustive, ReductionLosesNoBehaviourOfDrawnPrograms) {
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    const DrawnProgram program(seed);
    ASSERT_EQ(program.behaviours({}), program.behaviours({.reduce = false})) << "seed " << seed;
    for (const std::uint32_t bound : {0, 1, 2}) {
      ASSERT_EQ(program.behaviours({bound, true}), program.behaviours({bound, false}))
          << "seed " << seed << ", bound " << bound;
    }
  }
}

}  // namespace
}  // namespace reweave::sim::test
