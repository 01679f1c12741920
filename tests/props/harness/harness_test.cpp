#include <reweave/sim.h>

#include <atomic>
#include <future>
#include <set>

#include "engine/data/error.h"
#include "props/harness/census.h"
#include "props/harness/features.h"
#include "props/harness/replay.h"
#include "props/harness/run/diagnosis.h"
#include "props/harness/run/judge.h"
#include "props/harness/search/hang_watch.h"
#include "props/harness/trial.h"
#include "tests/props/harness/support.h"

namespace reweave::props {
namespace {

using engine::ErrorKind;
using testing::HasSubstr;

std::string told(const Report& report) {
  return report.finding ? testing::PrintToString(describe_failure(*report.finding))
                        : std::string(name_of(report.verdict));
}

TEST(Harness, PassesARightEngineAndCountsItsWork) {
  const Report report = check_case(skewed_case(), {.plans = 4, .schedules = 50, .threads_percent = 10});
  EXPECT_EQ(told(report), "pass");
  EXPECT_EQ(report.tally.plans, 4);
  EXPECT_EQ(report.tally.schedules, 200);
  EXPECT_EQ(report.tally.on_threads, 20);
  EXPECT_EQ(report.tally.repeated, 9);
  EXPECT_GT(report.tally.faults, 10);
  EXPECT_EQ(report.expected_rows, 48);
}

TEST(Harness, SimulatesNothingForTheBaseline) {
  const Report report = check_case(skewed_case(), {.plans = 2, .schedules = 40, .threads_percent = 100});
  EXPECT_EQ(told(report), "pass");
  EXPECT_EQ(report.tally.on_threads, 80);
  EXPECT_EQ(report.tally.steps, 0);
}

TEST(Harness, FindsTheDeadlockOfMergingExchangesOnlyWithoutSpilling) {
  EXPECT_EQ(told(check_case(skewed_case(), {.schedules = 300, .plan = merging_plan})), "pass");
  const Trace trace = deadlock_trace();
  ASSERT_EQ(trace.failure->kind, FailureKind::deadlock);
  const std::vector<engine::WaitEdge>& cycle = trace.failure->waits;
  ASSERT_GE(cycle.size(), 4);
  for (std::size_t i = 0; i < cycle.size(); ++i) EXPECT_EQ(cycle[i].blocker, cycle[(i + 1) % cycle.size()].waiter);
  EXPECT_LE(trace.preemptions, 2);
}

TEST(Harness, GivesOneCauseOneSignature) {
  const Report other =
      check_case(skewed_case({"exchange_spill=off", "dop=3"}), {.schedules = 500, .plan = merging_plan}, 7);
  EXPECT_EQ(other.finding.value().failure->signature, deadlock_trace().failure->signature);
  EXPECT_EQ(make_failure(FailureKind::deadlock, "branch 12 worker 3 hangs at 'x 1'\nmore").signature,
            make_failure(FailureKind::deadlock, "thread zero hangs at 'y'").signature);
}

TEST(Harness, StopsWhenAsked) {
  const Report report = check_case(skewed_case(), {.proceed = [](const Tally& tally) { return tally.schedules < 7; }});
  EXPECT_TRUE(report.stopped);
  EXPECT_EQ(report.tally.schedules, 7);
}

TEST(Harness, GoesOnPastAGeneratedQueryThatSqliteRefuses) {
  Case refused = skewed_case();
  refused.sql = "SELECT no_such_column FROM a";
  EXPECT_THAT(check_case(refused, {}).inconclusive.value().reason, HasSubstr("SQLite refuses"));
}

TEST(Harness, CallsOverflowInconclusive) {
  Case overflowing = skewed_case();
  overflowing.sql = "SELECT id * 9223372036854775807 FROM a";
  EXPECT_THAT(check_case(overflowing, {}).inconclusive.value().reason, HasSubstr("overflow"));
}

TEST(Harness, FailsAGeneratedQueryThatOnlyTheEngineRefuses) {
  Case refused = skewed_case();
  refused.sql = "SELECT sqlite_source_id() FROM a";
  const Trace trace = check_case(refused, {}).finding.value();
  EXPECT_EQ(trace.failure->kind, FailureKind::unexpected_error);
  EXPECT_EQ(replay(parse_trace(to_json_text(trace))).verdict, Verdict::fail);

  Subject users(refused, Provenance::user);
  Choices choices({});
  EXPECT_THROW(Harness().check(users, choices, 1), engine::Error);
}

TEST(Harness, BlamesAPlanThatIsWrongOnOneThread) {
  Case filtered = skewed_case();
  filtered.sql = "SELECT id, k FROM a WHERE id > 0 ORDER BY k";
  const Failure failure = check_case(filtered, {.plan = merging_plan}).finding.value().failure.value();
  EXPECT_EQ(failure.kind, FailureKind::wrong_rows);
  EXPECT_THAT(failure.rows.value().unexpected, testing::ElementsAre(Row{std::int64_t{0}, std::int64_t{2}}));
  EXPECT_THAT(failure.diagnosis, HasSubstr("wrong even at DOP 1"));
}

TEST(Diagnosis, NamesTheFirstOperatorThatDiffers) {
  Subject subject(skewed_case());
  engine::Plan plan = subject.load_plan(subject.settings(), merging_plan).prepared.plan();
  // Every thread reads every page, which is right only when there is one thread.
  std::get<engine::Scan>(plan.root.inputs[0].inputs[0].inputs[0].operation).parallel = false;
  const Planned doubling{{std::move(plan), subject.settings()}, {}};
  Trial trial(subject, doubling);
  Trace trace = trial.trace(trial.simulate(*sim::make_strategy("random", 1)));
  diagnose(subject, doubling, trace);
  EXPECT_THAT(trace.failure.value().diagnosis, HasSubstr("repartition (node 1): 96 rows, against 48"));
  EXPECT_EQ(trace.failure->node, repartition_node);
}

TEST(Harness, GivesTheSameReportForTheSameBytes) {
  Choices source = Choices::from_seed(5);
  std::vector<std::uint8_t> bytes(600);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(source.below(256));
  const auto features_of = [&] {
    std::set<std::uint64_t> features;
    const FeatureSink sink = [&](std::uint64_t feature) { features.insert(feature); };
    Harness harness(
        {.threads_percent = 0,
         .on_plan = [&](const Planned& plan) { add_plan_features(plan.prepared, sink); },
         .on_run = [&](const Planned& plan, const sim::Outcome& run) { add_run_features(plan.prepared, run, sink); }});
    const Report report = harness.check_bytes(bytes);
    EXPECT_NE(report.verdict, Verdict::fail) << told(report);
    return std::pair(features, report.tally.steps);
  };
  const auto first = features_of();
  EXPECT_GT(first.first.size(), 10);
  EXPECT_EQ(first, features_of());
}

TEST(Harness, TellsAHandlerTheCaseUnderWay) {
  std::optional<Trace> in_flight;
  const Failure crash = make_failure(FailureKind::crash, "Segmentation fault");
  Harness harness(
      {.plans = 1, .on_run = [&](const Planned&, const sim::Outcome&) { in_flight = harness.trace_in_flight(crash); }});
  Subject subject(skewed_case());
  Choices choices({});
  harness.check(subject, choices, 1);
  EXPECT_EQ(in_flight.value().failure->kind, FailureKind::crash);
  EXPECT_EQ(case_of(*in_flight).database, skewed_case().database);
  EXPECT_FALSE(harness.trace_in_flight(crash));
}

/// The grants and packets of one seed's schedule.
std::vector<std::string> traffic_of(std::uint64_t seed, std::string_view verb) {
  Subject subject(skewed_case());
  const Planned planned = subject.load_plan(subject.settings(), merging_plan);
  const CheckedRun run = Trial(subject, planned).simulate(*sim::make_strategy("random", seed));
  std::vector<std::string> traffic;
  for (const NarratedStep& step : narrate(run.outcome.schedule, planned.prepared)) {
    if (step.action.starts_with(verb)) traffic.push_back(step.thread + " " + step.action);
  }
  return traffic;
}

TEST(Seeds, DecideGrantsAndPacketOrders) {
  for (const char* verb : {"takes page", "sends", "receives"}) {
    std::set<std::vector<std::string>> distinct;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      EXPECT_EQ(traffic_of(seed, verb), traffic_of(seed, verb));
      distinct.insert(traffic_of(seed, verb));
    }
    EXPECT_GE(distinct.size(), 7) << verb;
  }
}

class EachFault : public testing::TestWithParam<FaultKind> {};

TEST_P(EachFault, LeavesItsErrorOrTheWholeAnswerAtEveryStep) {
  const Report report =
      check_case(skewed_case({"memory_limit=400", "packet_rows=8", "batch_rows=8"}),
                 {.schedules = 1, .strategy = "random", .faults = SweptFaults{{GetParam()}}, .plan = merging_plan});
  EXPECT_EQ(told(report), "pass");
  EXPECT_GE(report.tally.faults, 2) << "each of two workers has a chance at least";
}

TEST_P(EachFault, ReplaysStrictlyAndGuided) {
  Subject subject(skewed_case({"memory_limit=400"}));
  const Planned planned = subject.load_plan(subject.settings(), merging_plan);
  Trial trial(subject, planned);
  const CheckedRun run = trial.simulate(*sim::make_strategy("random", 3), Fault{GetParam(), FromStep{8}});
  ASSERT_TRUE(run.struck);
  const Trace trace = parse_trace(to_json_text(trial.trace(run)));
  const Replay replayed = replay(trace);
  EXPECT_EQ(replayed.mode, ReplayMode::strict);
  EXPECT_EQ(digest_of(replayed.trace), digest_of(trace));
  const CheckedRun guided = trial.follow(trace.schedule, trace.fault);
  EXPECT_FALSE(guided.outcome.divergence) << guided.outcome.divergence->reason;
  EXPECT_TRUE(guided.struck);
}

INSTANTIATE_TEST_SUITE_P(Faults, EachFault,
                         testing::Values(FaultKind::cancel, FaultKind::early_close, FaultKind::slow_read,
                                         FaultKind::failed_read, FaultKind::failed_spill, FaultKind::full_spill,
                                         FaultKind::refused_memory),
                         [](const auto& test) { return std::string(name_of(test.param)); });

class PoolFault : public testing::TestWithParam<FaultKind> {};

TEST_P(PoolFault, MakesTheQueryQueueAndReplays) {
  Subject subject(skewed_case());
  const Planned planned = subject.load_plan(subject.settings(), merging_plan);
  Trial trial(subject, planned);
  const auto strategy = sim::make_strategy("portfolio", 1);
  Census census;
  for (int schedule = 0; schedule < 50; ++schedule) {
    const CheckedRun run = trial.simulate(*strategy, Fault{GetParam(), FromStep{8}});
    ASSERT_TRUE(run.struck);
    EXPECT_EQ(verdict_of(run.judgement), Verdict::pass);
    EXPECT_EQ(trial.rows().empty(), GetParam() == FaultKind::queued_cancel);
    census.add_run(run.outcome);
    const Trace trace = parse_trace(to_json_text(trial.trace(run)));
    EXPECT_EQ(digest_of(replay(trace).trace), digest_of(trace));
    EXPECT_FALSE(trial.follow(trace.schedule, trace.fault).outcome.divergence);
  }
  EXPECT_TRUE(census.probes.contains("pool: query waits for its reservation"));
}

TEST_P(PoolFault, StrikesOnOsThreadsToo) {
  const Report report = check_case(
      skewed_case(), {.threads_percent = 100, .faults = FixedFaults{{{GetParam(), FromStep{}}}}, .plan = merging_plan});
  EXPECT_EQ(told(report), "pass");
  EXPECT_EQ(report.tally.faults, report.tally.schedules);
}

INSTANTIATE_TEST_SUITE_P(Faults, PoolFault, testing::Values(FaultKind::busy_pool, FaultKind::queued_cancel),
                         [](const auto& test) { return std::string(name_of(test.param)); });

std::string judged(const Evidence& evidence) {
  Subject subject(skewed_case());
  const Judgement judgement = judge(evidence, &subject.oracle());
  const auto* failure = std::get_if<Failure>(&judgement);
  return std::string(failure != nullptr ? name_of(failure->kind) : name_of(verdict_of(judgement)));
}

TEST(Judge, AcceptsOnlyTheErrorOfTheFaultThatStruck) {
  const engine::Error io(ErrorKind::io, "no disk");
  const engine::Error internal(ErrorKind::internal, "broken");
  EXPECT_EQ(judged({.error = &io, .fault = FaultKind::failed_read}), "pass");
  EXPECT_EQ(judged({.error = &io, .fault = FaultKind::cancel}), "unexpected_error");
  EXPECT_EQ(judged({.error = &io}), "unexpected_error");
  EXPECT_EQ(judged({.error = &internal, .fault = FaultKind::failed_read}), "internal_error");
}

TEST(Judge, RefusesPartOfAnAnswerAsSuccess) {
  EXPECT_EQ(judged({}), "wrong_rows");
  EXPECT_EQ(judged({.fault = FaultKind::slow_read}), "wrong_rows");
  EXPECT_EQ(judged({.fault = FaultKind::failed_read}), "swallowed_fault");
  EXPECT_EQ(judged({.fault = FaultKind::early_close}), "pass");
}

TEST(Judge, GivesOneBrokenInvariantOneSignatureWhateverFaultCameWithIt) {
  Subject subject(skewed_case());
  const Failure twice = make_failure(FailureKind::page_grants, "a page was granted twice");
  for (const FaultKind fault : {FaultKind::slow_read, FaultKind::cancel, FaultKind::failed_read}) {
    const auto failure = std::get<Failure>(judge({.fault = fault, .violation = &twice}, &subject.oracle()));
    EXPECT_EQ(failure.signature, twice.signature);
    EXPECT_EQ(failure.kind == FailureKind::swallowed_fault, fault == FaultKind::failed_read);
  }
}

TEST(Judge, CallsBothKindsOfDeadlockByOneName) {
  const engine::Error seen(ErrorKind::deadlock, "deadlock: stuck");
  const sim::Failure unseen{.kind = sim::FailureKind::deadlock};
  EXPECT_EQ(judged({.error = &seen, .fault = FaultKind::cancel}), "deadlock");
  EXPECT_EQ(judged({.abandoned_for = &unseen}), "deadlock");
}

TEST(Trial, GivesUpOnAGeneratedCaseThatTakesTooManySteps) {
  Case lengthy = skewed_case({"packet_rows=1"});
  lengthy.sql = "SELECT a.id FROM a, a AS b, a AS c WHERE c.id < 40";
  Subject subject(std::move(lengthy));
  const Planned planned = subject.plan(subject.settings());
  const CheckedRun run = Trial(subject, planned).simulate(*sim::make_strategy("random", 1));
  EXPECT_EQ(verdict_of(run.judgement), Verdict::inconclusive);
  EXPECT_EQ(run.length, 300'000);
}

TEST(Trial, SeesARunThatDoesNotRepeat) {
  class Moody final : public engine::Observer {
    void on_open(engine::TaskId /*task*/, const engine::PlanNode& /*node*/) override { sync::mark("mood", ++mood_); }
    std::atomic<std::int64_t> mood_ = 0;
  } moody;
  Subject subject(skewed_case());
  const Planned planned = subject.plan(subject.settings());
  const CheckedRun run = Trial(subject, planned, &moody).simulate_twice(*sim::make_strategy("random", 1));
  ASSERT_NE(run.failure(), nullptr);
  EXPECT_EQ(run.failure()->kind, FailureKind::nondeterminism);
}

TEST(HangWatch, TellsAHangFromAnEnd) {
  EXPECT_TRUE(finishes([] {}));
  EXPECT_THROW(finishes([] { throw std::range_error("passed on"); }), std::range_error);
  std::promise<void> release;
  EXPECT_FALSE(finishes([released = release.get_future().share()] { released.wait(); }, std::chrono::milliseconds(20)));
  release.set_value();
}

}  // namespace
}  // namespace reweave::props
