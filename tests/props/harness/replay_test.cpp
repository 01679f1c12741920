#include "props/harness/replay.h"

#include <reweave/sim.h>

#include <filesystem>
#include <thread>

#include "engine/data/error.h"
#include "props/harness/recording.h"
#include "props/harness/trial.h"
#include "props/trace/rows.h"
#include "tests/props/harness/support.h"

namespace reweave::props {
namespace {

TEST(Replay, FailsIdenticallyFromAFile) {
  const Trace trace = parse_trace(to_json_text(deadlock_trace()));
  const Replay replayed = replay(trace);
  EXPECT_EQ(replayed.verdict, Verdict::fail);
  EXPECT_EQ(replayed.mode, ReplayMode::strict);
  EXPECT_EQ(to_json_text(replayed.trace), to_json_text(trace));
}

/// Stands for an edit to the engine that takes one more lock for each batch.
class ExtraLock final : public engine::Observer {
  void on_batch(engine::TaskId /*task*/, const engine::PlanNode& /*node*/, const engine::Batch& /*output*/) override {
    const std::lock_guard lock(mutex_);
  }

  sync::mutex mutex_;
};

TEST(Replay, IsGuidedPastAnExtraLock) {
  const Trace original = deadlock_trace();
  Subject subject(original);
  const Planned planned = subject.plan_of(original);
  ExtraLock edit;
  Trial edited(subject, planned, &edit);
  EXPECT_TRUE(edited.replay(original.schedule).outcome.divergence);
  const CheckedRun guided = edited.follow(original.schedule);
  ASSERT_FALSE(guided.outcome.divergence) << guided.outcome.divergence->reason;

  // Taking the lock out again is an edit too.
  const Replay replayed = replay(edited.trace(guided));
  EXPECT_EQ(replayed.mode, ReplayMode::guided);
  ASSERT_EQ(replayed.verdict, Verdict::fail);
  EXPECT_EQ(format_waits(replayed.trace.failure->waits), format_waits(original.failure->waits));
}

TEST(Replay, PassesOnceTheCauseIsFixed) {
  Trace trace = deadlock_trace();
  EXPECT_TRUE(check_regression(trace).finding);
  trace.settings.emplace_back("exchange_spill=on");
  const Replay replayed = replay(trace);
  EXPECT_EQ(replayed.verdict, Verdict::pass) << testing::PrintToString(replayed.divergences);
  EXPECT_EQ(replayed.rows.size(), 48);
  const NearbySearch search = check_regression(trace, 50);
  EXPECT_FALSE(search.finding);
  EXPECT_EQ(search.schedules, 50);
}

TEST(Replay, DivergesWhenItCannotFollow) {
  Trace trace = deadlock_trace();
  trace.settings.emplace_back("packet_rows=5");
  const Replay replayed = replay(trace);
  EXPECT_EQ(replayed.verdict, Verdict::diverged);
  EXPECT_EQ(replayed.divergences.size(), 2);
}

TEST(Replay, NeverPassesAFailureThatHasNoSteps) {
  Trace trace = deadlock_trace();
  trace.settings.emplace_back("exchange_spill=on");
  trace.scheduler = Scheduler::os_threads;
  trace.schedule = {.complete = false};
  EXPECT_EQ(replay(trace).verdict, Verdict::diverged);
}

TEST(Replay, BreaksAtAStep) {
  std::vector<std::size_t> steps_taken;
  replay(deadlock_trace(), {{30, [&] { steps_taken.push_back(sim::current_schedule()->steps.size()); }}});
  EXPECT_THAT(steps_taken, testing::ElementsAre(testing::AnyOf(30, 31)));
}

TEST(Replay, RefusesACaseThatCannotBeSetUp) {
  Trace trace = deadlock_trace();
  std::get<Database>(trace.database).tables[0].name = "b";
  EXPECT_THROW(replay(trace), BadTrace);
  trace.database = DatabaseFile{"examples/shop.sql", "0123456789abcdef"};
  EXPECT_THAT([&] { replay(trace); }, testing::ThrowsMessage<BadTrace>(testing::HasSubstr("checksum differs")));
}

TEST(Recording, ReplaysWithTheSameRowsOnTheSameThreads) {
  Subject subject(skewed_case({"dop=4"}));
  const Planned planned = subject.load_plan(subject.settings(), merging_plan);
  for (int run = 0; run < 20; ++run) {
    Recording recording(subject, planned);
    std::vector<Row> rows;
    recording.run([&](const engine::Batch& batch) { append_rows(batch, rows); });
    const Trace trace = recording.trace();
    const Replay replayed = replay(trace);
    ASSERT_EQ(replayed.mode, ReplayMode::strict) << replayed.divergences.front();
    EXPECT_EQ(replayed.verdict, Verdict::pass);
    EXPECT_EQ(replayed.rows, rows);
    EXPECT_EQ(replayed.trace.rows_by_thread, trace.rows_by_thread);
    EXPECT_EQ(digest_of(replayed.trace), digest_of(trace));
  }
}

TEST(Recording, LeavesATraceWhenCancelledFromOutside) {
  Subject subject(skewed_case());
  const Planned planned = subject.load_plan(subject.settings(), merging_plan);
  Recording recording(subject, planned);
  EXPECT_THROW(recording.run([&](const engine::Batch&) { std::thread([&] { recording.cancel(); }).join(); }),
               engine::Error);
  const Trace trace = recording.trace();
  EXPECT_FALSE(trace.schedule.complete);
  EXPECT_FALSE(trace.schedule.steps.empty());
  const Replay replayed = replay(trace);
  EXPECT_EQ(replayed.mode, ReplayMode::strict);
  EXPECT_EQ(replayed.rows.size(), 48);
}

std::vector<std::string> traces_in(const char* folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".json") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::string name_of_trace_test(const testing::TestParamInfo<std::string>& test) {
  std::string name = std::filesystem::path(test.param).stem();
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

class ExampleTrace : public testing::TestWithParam<std::string> {};

TEST_P(ExampleTrace, StillEndsAsItSays) {
  const Trace trace = read_trace(GetParam());
  const Replay replayed = replay(trace);
  ASSERT_EQ(replayed.verdict, trace.verdict.value_or(Verdict::pass)) << testing::PrintToString(replayed.divergences);
  EXPECT_EQ(replayed.trace.failure.value_or(Failure{}).signature, trace.failure.value_or(Failure{}).signature);
}

INSTANTIATE_TEST_SUITE_P(Traces, ExampleTrace, testing::ValuesIn(traces_in("traces/examples")), name_of_trace_test);

class RegressionTrace : public testing::TestWithParam<std::string> {};

TEST_P(RegressionTrace, HasNoFailureNearby) {
  const NearbySearch search = check_regression(read_trace(GetParam()));
  EXPECT_FALSE(search.finding) << testing::PrintToString(describe_failure(*search.finding));
}

INSTANTIATE_TEST_SUITE_P(Traces, RegressionTrace, testing::ValuesIn(traces_in("traces/regressions")),
                         name_of_trace_test);

}  // namespace
}  // namespace reweave::props
