#include "props/suites/suites.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>

#include "props/suites/campaign.h"

namespace reweave::props {
namespace {

class Property : public testing::TestWithParam<std::string_view> {};

TEST_P(Property, Holds) {
  const Suite& suite = suite_named(GetParam());
  SuiteRunner runner;
  const auto holds = [&] {
    const std::optional<FailedCase> finding = runner.run(suite, *streams());
    if (!finding) return;
    std::string report = finding->kind + '\n';
    for (const std::string& line : finding->lines) report += line + '\n';
    if (finding->trace) {
      const std::string path = testing::TempDir() + file_name_of(*finding->trace);
      write_trace(path, *finding->trace);
      report += finding->trace->sql + "\nreplay: reweave replay " + path;
    }
    RC_FAIL(report);
  };
  const rc::detail::TestParams fixed{.seed = hash_of(Value(std::string(suite.name))),
                                     .maxSuccess = 6 * static_cast<int>(suite.weight)};
  const rc::detail::TestResult result = rc::detail::checkTestable(holds, rc::detail::TestMetadata{}, fixed);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << result.get<rc::detail::FailureResult>().description;
  EXPECT_GT(runner.take_summary().tally.schedules, 0);
}

std::vector<std::string_view> suite_names() {
  std::vector<std::string_view> names;
  for (const Suite& suite : all_suites()) names.push_back(suite.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Suites, Property, testing::ValuesIn(suite_names()), [](const auto& named) {
  std::string name(named.param);
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

sim::Body draw_false_claim(Choices& choices) {
  const std::size_t first = choices.below(200);
  const std::size_t second = choices.below(200);
  return [=] { sim::require(second < 100, "first is " + std::to_string(first)); };
}

const Suite false_claim{"false-claim", "The second number is small", ModelProperty{draw_false_claim}};

TEST(Campaign, StopsAtAFailureAndShrinksIt) {
  std::vector<CampaignFinding> findings;
  const Summary summary =
      run_campaign({.suites = {&false_claim}, .cases = 1000, .jobs = 2},
                   {[](const Summary&) {}, [&](const CampaignFinding& found) { findings.push_back(found); }});
  EXPECT_LT(summary.cases, 1000);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(findings[0].finding.lines.at(0), testing::EndsWith("first is 0"));
  EXPECT_TRUE(SuiteRunner().run(false_claim, draw_stream(findings[0].seed)));
}

TEST(Campaign, RunsTheSameCasesWithAnyNumberOfJobs) {
  const auto run_with = [](std::uint32_t jobs) {
    return run_campaign({.suites = {&suite_named("joins"), &suite_named("pool-model")}, .cases = 12, .jobs = jobs},
                        {[](const Summary&) {}, [](const CampaignFinding&) {}});
  };
  const Summary alone = run_with(1);
  const Summary shared = run_with(3);
  EXPECT_EQ(shared.cases, 12);
  EXPECT_EQ(shared.tally.schedules, alone.tally.schedules);
  EXPECT_EQ(shared.census.shapes, alone.census.shapes);
}

TEST(Campaign, FindsTheDeadlockThatSpillingResolves) {
  std::vector<CampaignFinding> findings;
  run_campaign({.suites = {&suite_named("exchanges")}, .settings = {"exchange_spill=off"}, .cases = 2000},
               {[](const Summary&) {}, [&](const CampaignFinding& found) { findings.push_back(found); }});
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].finding.kind, "deadlock");
  EXPECT_LE(measure(*findings[0].finding.trace).table_rows, 20);
}

TEST(Census, KnowsTheEnginesProbes) {
  Census census;
  EXPECT_THAT(census.missed_probes(), testing::Contains("exchange: stall resolved"));
  add_count(census.probes, "exchange: stall resolved");
  EXPECT_EQ(census.missed_probes().size(), known_probes().size() - 1);
}

}  // namespace
}  // namespace reweave::props
