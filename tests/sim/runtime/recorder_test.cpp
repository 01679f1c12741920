#include <algorithm>
#include <stdexcept>
#include <thread>

#include "tests/sim/support.h"

namespace reweave::sim::test {
namespace {

TEST(Recorder, RealRunsReplayWithTheSameOutput) {
  for (int round = 0; round < 100; ++round) {
    std::string output;
    const Body body = [&] { output = Pipeline{.items = 8, .marks_outside_lock = round % 2 == 0}(); };
    const Schedule schedule = record(body);
    const std::string recorded = output;
    const Outcome outcome = replay(schedule, body);
    ASSERT_FALSE(outcome.divergence) << outcome.divergence->reason;
    ASSERT_EQ(output, recorded);
    ASSERT_EQ(outcome.digest(), schedule.digest());
  }
}

TEST(Recorder, RacingAtomicsAndClockReadingsReplay) {
  std::int64_t output = 0;
  const Body body = [&] {
    sync::atomic<std::int64_t> hash{sync::steady_clock::now().time_since_epoch().count() % 1'000};
    on_threads(4, [&](int index) {
      for (int count = 0; count < 2'000; ++count) hash.store((hash.load() * 31 + index) % 1'000'003);
    });
    output = hash.load();
  };
  const Schedule schedule = record(body);
  const std::int64_t recorded = output;
  EXPECT_FALSE(replay(schedule, body).divergence);
  EXPECT_EQ(output, recorded);
}

TEST(Recorder, AHangCanBeSnapshottedAndAnOutsiderCanEndIt) {
  sync::mutex guard;
  sync::condition_variable changed;
  bool cancelled = false;
  const Body body = [&] {
    on_threads(2, [&](int) {
      std::unique_lock lock(guard);
      changed.wait(lock, [&] { return cancelled; });
    });
  };
  Recorder recorder;
  std::thread host([&] { recorder.run(body); });
  Schedule hung;
  for (; std::ranges::count(hung.steps, Op::wait, &Step::op) < 2; hung = recorder.snapshot()) std::this_thread::yield();
  {
    const std::lock_guard lock(guard);
    cancelled = true;
  }
  changed.notify_all();
  host.join();
  EXPECT_FALSE(hung.complete);
  EXPECT_TRUE(recorder.snapshot().complete);

  cancelled = false;
  const Outcome outcome = replay(hung, body);
  EXPECT_FALSE(outcome.divergence);
  EXPECT_EQ(outcome.failure->kind, FailureKind::deadlock);
  EXPECT_TRUE(replay(recorder.snapshot(), body).divergence);
}

TEST(Recorder, ASnapshotAtAnyMomentReplays) {
  const Body body = Pipeline{.items = 200};
  Recorder recorder;
  std::thread host([&] { recorder.run(body); });
  std::vector<Schedule> snapshots;
  while (snapshots.size() < 10) {
    Schedule snapshot = recorder.snapshot();
    if (snapshot.complete || snapshot.steps.size() > snapshots.size() * 300) snapshots.push_back(std::move(snapshot));
    std::this_thread::yield();
  }
  host.join();
  for (const Schedule& snapshot : snapshots) {
    const Outcome outcome = replay(snapshot, body);
    EXPECT_FALSE(outcome.divergence) << outcome.divergence->reason;
    EXPECT_FALSE(outcome.failure);
  }
}

TEST(Recorder, AFailedRequirementLeavesAScheduleThatFailsAlike) {
  const Body body = [] {
    sync::mutex guard;
    const std::lock_guard lock(guard);
    require(false);
  };
  Recorder recorder;
  EXPECT_THROW(recorder.run(body), std::logic_error);
  const Outcome outcome = replay(recorder.snapshot(), body);
  EXPECT_FALSE(outcome.divergence);
  EXPECT_EQ(outcome.failure->kind, FailureKind::requirement);
}

}  // namespace
}  // namespace reweave::sim::test
