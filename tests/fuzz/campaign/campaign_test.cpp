#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <format>

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/programs.h"
#include "tests/support/shell.h"

namespace reweave::fuzz {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// Campaigns over a script that stands in for a libFuzzer target, so that they need no clang and die on cue.
class Campaigns : public ShellTest {
 protected:
  /// The script reports ten cases, and then runs `ending`.
  void stand_in(std::string_view ending, const std::string& program = "fast/reweave-fuzz-plans") const {
    write("programs/" + program, std::format(R"(#!/bin/bash
      cd "$REWEAVE_FUZZ_JOB"
      echo "#10 NEW cov: 70 ft: 90 corp: 1/1b"
      echo '{{"cases": 10, "schedules": 600, "inconclusive": 1, "cpu_seconds": 1, "hits": {{}},
             "census": {{"shapes": {{}}, "probes": {{"exchange: stall resolved": 2}}}}}}' >next
      mv next statistics.json
      {})",
                                             ending));
    shell("chmod +x programs/*/*");
  }

  static constexpr std::string_view works_until_stopped = "exec sleep 100";
  static constexpr std::string_view runs_out_of_memory =
      "echo '<&>' >last-input; echo 'SUMMARY: libFuzzer: out-of-memory <&>'; exit 71";

  /// Runs until a job has reported, and then sends the campaign a signal.
  ShellResult interrupt_with(std::string_view signal, std::string_view options) const {
    return shell(std::format(R"(set -m
      reweave fuzz --programs programs --jobs 1 --json --out night {} &
      until compgen -G 'night/jobs/*/statistics.json' >/dev/null || ! kill -0 $!; do sleep 0.02; done
      children=$(cat /proc/$!/task/*/children)
      kill -{} $!; wait $!; status=$?
      kill $children 2>/dev/null; exit $status)",
                             options, signal));
  }

  json report(std::string_view folders) const { return shell(std::format("reweave report --json {}", folders)).json(); }
};

TEST_F(Campaigns, EndWithAReportAtCtrlC) {
  stand_in(works_until_stopped);
  const ShellResult result = interrupt_with("INT", "");
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.err, HasSubstr("./dev fuzzers asan"));
  EXPECT_EQ(result.json()["cases"], 10);
  EXPECT_EQ(result.json()["findings"], json::array());
  EXPECT_EQ(result.json()["campaigns"][0]["coverage"].back()["edges"], 70);
  EXPECT_EQ(result.json()["probes"]["reached"]["exchange: stall resolved"], 2);
}

TEST_F(Campaigns, LoseNothingToKillAndResume) {
  stand_in(works_until_stopped);
  interrupt_with("KILL", "");
  EXPECT_EQ(report("night")["cases"], 10);
  stand_in(runs_out_of_memory);
  const json resumed = shell("reweave fuzz --programs programs --jobs 1 --json --out night --stop-at-finding").json();
  EXPECT_GE(resumed["cases"], 20);
  EXPECT_EQ(resumed["findings"].size(), 1);
}

TEST_F(Campaigns, PauseAJobThatGrowsACorpusBetweenItsTurns) {
  stand_in(R"(echo fast >>../../../starts
              until [[ -e paused ]]; do sleep 0.01; done
              while [[ -e paused ]]; do sleep 0.01; done
              kill -INT $PPID; exec sleep 100)");
  stand_in(works_until_stopped, "asan/reweave-fuzz-plans");
  const ShellResult result = shell("reweave fuzz --programs programs --jobs 1 --out night");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(shell("grep -c fast starts").out, "1\n");
}

TEST_F(Campaigns, MergeIntoOneReportWithEachCauseOnce) {
  stand_in(runs_out_of_memory);
  const ShellResult shards =
      shell("for i in 1 2; do reweave fuzz --programs programs --stop-at-finding --out all --shard $i/2; done");
  EXPECT_EQ(shards.status, 1) << shards;
  shell("cp -r all/shard-1 copy");
  const json merged = report("all copy");
  EXPECT_EQ(merged["cases"], report("all/shard-1")["cases"].get<int>() + report("all/shard-2")["cases"].get<int>());
  ASSERT_EQ(merged["findings"].size(), 1);
  EXPECT_EQ(merged["findings"][0]["kind"], "crash");

  EXPECT_THAT(shell("reweave report all --junit junit.xml").out,
              HasSubstr("programs/fast/reweave-fuzz-plans all/shard-1/findings/crash-"));
  EXPECT_THAT(read("junit.xml"), testing::AllOf(HasSubstr("failures=\"1\""), HasSubstr("&lt;&amp;&gt;")));
}

TEST_F(Campaigns, MarkEachFindingAsNewStillThereOrGone) {
  for (const auto& [night, cause] :
       {std::pair{"monday/a", "mended"}, {"monday/b", "lasting"}, {"tuesday/a", "lasting"}, {"tuesday/b", "fresh"}}) {
    stand_in(std::format("touch last-input; echo 'SUMMARY: {}'; exit 71", cause));
    shell(std::format("reweave fuzz --programs programs --stop-at-finding --out {}", night));
  }
  const json compared = report("tuesday --since monday");
  ASSERT_EQ(compared["findings"].size(), 2);
  EXPECT_EQ(compared["findings"][0]["message"], "SUMMARY: fresh");
  EXPECT_EQ(compared["findings"][0]["status"], "new");
  EXPECT_EQ(compared["findings"][1]["status"], "still there");
  ASSERT_EQ(compared["gone"].size(), 1);
  EXPECT_EQ(compared["gone"][0]["message"], "SUMMARY: mended");

  const std::string text = shell("reweave report tuesday --since monday").out;
  EXPECT_THAT(text, testing::MatchesRegex("fail: 2 findings.*new: .*still there: .*gone: .*probes: [^\n]*\n"));
  EXPECT_THAT(shell("reweave report tuesday --missed").out, HasSubstr("missed shape: "));
}

TEST_F(Campaigns, AreNoPassWithoutACase) {
  stand_in(works_until_stopped);
  interrupt_with("INT", "");
  write("programs/fast/reweave-fuzz-plans", "#!/bin/sh\nexec sleep 100\n");
  const ShellResult idle = shell("reweave fuzz --programs programs --time 200ms --out idle");
  EXPECT_EQ(idle.status, 3) << idle;
  EXPECT_THAT(idle.out, HasSubstr("idle ran no case"));

  const ShellResult merged = shell("reweave report night idle --json --junit junit.xml");
  EXPECT_EQ(merged.status, 3) << merged;
  EXPECT_EQ(merged.json()["verdict"], "inconclusive");
  EXPECT_THAT(read("junit.xml"), testing::AllOf(HasSubstr("errors=\"1\""), testing::Not(HasSubstr("no findings"))));
}

TEST_F(Campaigns, AreNoPassUntilResumedIfATargetCouldNotStart) {
  stand_in("echo 'cannot load a library'; exit 127");
  shell("reweave fuzz --programs programs --jobs 1 --out night");
  EXPECT_EQ(report("night")["cases"], 10);
  EXPECT_EQ(report("night")["verdict"], "inconclusive");
  EXPECT_THAT(report("night")["problems"][0].get<std::string>(), HasSubstr("cannot load a library"));
  stand_in(works_until_stopped);
  EXPECT_EQ(shell("reweave fuzz --programs programs --time 100ms --out night").status, 0);
}

TEST_F(Campaigns, OfFormatOneOpenWholeAndResume) {
  shell("cp -r $CHECKOUT/tests/fuzz/campaign/format_1 night");
  const json before = report("night");
  ASSERT_EQ(before["findings"].size(), 1);
  EXPECT_EQ(before["findings"][0]["kind"], "wrong_rows");
  EXPECT_GT(before["probes"]["reached"].size(), 0);
  EXPECT_EQ(shell("reweave replay night/findings/*/trace.json --nearby 20").status, 0)
      << "its defect was a planted one";

  stand_in(works_until_stopped);
  const json after = interrupt_with("INT", "").json();
  EXPECT_EQ(after["cases"], before["cases"].get<int>() + 10);
  EXPECT_EQ(after["findings"], before["findings"]);
}

TEST_F(Campaigns, RefuseWhatTheyCannotUse) {
  const auto refusal = [&](std::string_view command) {
    const ShellResult result = shell(command);
    EXPECT_EQ(result.status, 2) << result;
    return result.err;
  };
  EXPECT_THAT(refusal("reweave fuzz --programs programs"), HasSubstr("need clang"));
  stand_in("echo 'cannot load a library'; exit 127");
  EXPECT_THAT(refusal("reweave fuzz --programs programs --out night"), HasSubstr("cannot load a library"));
  EXPECT_THAT(refusal("reweave fuzz --programs programs --out programs"), HasSubstr("neither empty nor a campaign"));
  EXPECT_THAT(refusal("reweave fuzz --programs programs --build fast --build tsan"),
              HasSubstr("--build tsan has none"));
  EXPECT_THAT(refusal("reweave fuzz --programs programs --target plans --target sql"), HasSubstr("--target sql is in"));
  EXPECT_THAT(refusal("reweave fuzz --programs programs --shard 5/4"), HasSubstr("--shard takes"));
  EXPECT_THAT(refusal("reweave report programs"), HasSubstr("holds no campaign"));
  write("night/campaign.json", R"({"version": 2})");
  EXPECT_THAT(refusal("reweave report night"), HasSubstr("from a later reweave"));
}

TEST(CampaignTime, IsSharedInProportionToTheWeights) {
  const std::vector<Program> programs{{"plans", "fast", "", 3}, {"plans", "asan", "", 1}};
  std::map<std::string, double> spent;
  for (int slice = 0; slice < 400; ++slice) ++spent[next_program(programs, spent).name()];
  EXPECT_NEAR(spent["plans/asan"], 100, 2);
}

TEST(CampaignTime, ReachesTheSanitizersWithinTheFirstSecond) {
  const std::vector<Program> programs{{"plans", "fast", "", 34, true}, {"plans", "tsan", "", 7}};
  std::map<std::string, double> spent;
  for (Seconds age{}; age < Seconds(1);) {
    const Program& program = next_program(programs, spent);
    const Seconds turn = turn_length(program, age, std::chrono::hours(8));
    spent[program.name()] += turn.count();
    age += turn;
  }
  EXPECT_GT(spent["plans/tsan"], 0);
  EXPECT_EQ(turn_length(programs[0], std::chrono::hours(4), std::chrono::hours(8)), longest_turn);
  EXPECT_LT(turn_length(programs[1], std::chrono::hours(4), std::chrono::hours(8)), std::chrono::minutes(1));
}

TEST(CampaignTimeline, StaysSmallAndKeepsBothEnds) {
  Ledger ledger;
  for (int second = 1; second <= 8 * 3600; ++second) ledger.add_sample({.seconds = static_cast<double>(second)});
  EXPECT_THAT(ledger.timeline.size(), testing::AllOf(testing::Ge(64), testing::Le(256)));
  EXPECT_EQ(ledger.timeline.front().seconds, 1);
  EXPECT_EQ(ledger.timeline.back().seconds, 8 * 3600);
}

}  // namespace
}  // namespace reweave::fuzz
