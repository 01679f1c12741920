#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/shell.h"

namespace reweave {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class RunCommand : public ShellTest {
 protected:
  RunCommand() {
    write("t.sql", R"(CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER, s TEXT);
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
      INSERT INTO t SELECT i, i % 3, 'row ' || i FROM n;)");
  }

  /// With a parallel plan over many pages.
  ShellResult reweave(const std::string& command, const std::string& arguments) const {
    return shell("reweave " + command + " --db t.sql --dop 4 --set force_parallel=on --set page_rows=50 " + arguments);
  }

  static void expect_refusal(const ShellResult& result, const std::string& cause) {
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(result.out, "");
  }

  static constexpr const char* grouped = "'SELECT g, count(*) AS n FROM t GROUP BY g ORDER BY g'";
  static constexpr const char* endless = "'SELECT a.k, b.k, c.k FROM t a, t b, t c ORDER BY a.g + b.g + c.g'";
};

TEST_F(RunCommand, PrintsAnAlignedTable) {
  EXPECT_EQ(reweave("run", grouped).out, "g     n\n-  ----\n0  1000\n1  1000\n2  1000\n");
}

TEST_F(RunCommand, PrintsOneJsonObjectForEachQueryOfAFile) {
  write("queries.sql", "\xef\xbb\xbf-- two queries\r\nSELECT 1 AS one;\r\nSELECT max(s) AS last FROM t");
  const ShellResult result = reweave("run", "--json --file queries.sql");
  EXPECT_EQ(std::ranges::count(result.out, '\n'), 2);
  EXPECT_EQ(result.json()["columns"], json({"last"}));
  EXPECT_EQ(result.json()["rows"], json::parse(R"([["row 999"]])"));
  EXPECT_GT(result.json()["elapsed_ms"], 0);
}

TEST_F(RunCommand, ReadsAFileWithCarriageReturnsAloneOrInUtf16) {
  const std::string sql = "SELECT count(*) FROM t -- the first few\rWHERE k <= 7\r";
  std::string utf16 = "\xff\xfe";
  for (const char byte : sql) utf16 += {byte, '\0'};
  for (const std::string& text : {sql, utf16}) {
    write("query.sql", text);
    EXPECT_EQ(reweave("run", "--json --file query.sql").json()["rows"][0][0], 7);
  }
}

TEST_F(RunCommand, KeepsEveryValueInJson) {
  const json row =
      reweave("run", R"(--json "SELECT 9223372036854775807, 1.0, 9e999, x'00ff', CAST(x'ff' AS TEXT), NULL")")
          .json()["rows"][0];
  EXPECT_EQ(row.dump(), R"([9223372036854775807,1.0,{"real":"inf"},{"blob":"00ff"},{"text":"ff"},null])");
}

TEST_F(RunCommand, StartsNoFormulaInCsv) {
  EXPECT_EQ(
      reweave("run", R"(--format csv "SELECT '=1+1' AS [@a], -2 AS b, ' -x' AS c, 'a,\"b' AS d, NULL AS e, '' AS f")")
          .out,
      "\"'@a\",\"b\",\"c\",\"d\",\"e\",\"f\"\n\"'=1+1\",-2,\"' -x\",\"a,\"\"b\",,\"\"\n");
}

TEST_F(RunCommand, AddsAnApostropheThatCanBeTakenOffAgain) {
  const std::string query = R"(--format csv "SELECT '=x' AS a, '''=x' AS b, '''x' AS c")";
  EXPECT_EQ(reweave("run", query).out, "\"a\",\"b\",\"c\"\n\"'=x\",\"''=x\",\"'x\"\n");
  EXPECT_EQ(reweave("run", "--exact-text " + query).out, "\"a\",\"b\",\"c\"\n\"=x\",\"'=x\",\"'x\"\n");
}

TEST_F(RunCommand, ChecksTheQueriesAfterOneThatIsRefused) {
  write("some.sql", "SELECT 1;\nSELECT nme FROM t;\nSELECT 'unclosed' (;\nSELECT count(*) FROM t;");
  const ShellResult result = reweave("check", "--file some.sql --plans 1 --schedules 2");
  EXPECT_EQ(result.status, 2) << result;
  EXPECT_THAT(result.err, HasSubstr("some.sql, line 2, column 8"));
  EXPECT_THAT(result.out, testing::MatchesRegex("query 1: pass.*query 2: refused.*query 3: refused.*query 4: pass.*"
                                                "inconclusive: .*; 2 refused\n"));
}

TEST_F(RunCommand, WritesNoBlankLineInCsv) {
  const std::string query = R"sh(--format csv "SELECT * FROM (VALUES (NULL), (1), ('')) ORDER BY 1")sh";
  EXPECT_EQ(reweave("run", query).out, "\"column1\"\n\"\"\n1\n\"\"\n");
  EXPECT_EQ(reweave("run", "--null NULL " + query).out, "\"column1\"\nNULL\n1\n\"\"\n");
  expect_refusal(reweave("run", "--null a,b " + query), "--null takes");
}

TEST_F(RunCommand, WritesEveryValueInCsvAsUtf8) {
  EXPECT_EQ(
      reweave("run",
              R"(--format csv "SELECT CAST(x'61ff' AS TEXT) a, x'00ff' b, -9e999 c, 'é' || CAST(x'0d' AS TEXT) d")")
          .out,
      "\"a\",\"b\",\"c\",\"d\"\nCAST(x'61ff' AS TEXT),x'00ff',-9e999,\"é\r\"\n");
}

TEST_F(RunCommand, HoldsALongResultInAFileWithoutChangingIt) {
  const std::string all = "--format csv 'SELECT * FROM t ORDER BY s'";
  EXPECT_EQ(reweave("run", "--set memory_limit=16KB --set batch_rows=10 " + all).out, reweave("run", all).out);
}

TEST_F(RunCommand, GivesOneRowOrderForOneSeedAndOthersForOthers) {
  const auto order = [&](int seed) {
    return reweave("run", "--sim 'SELECT k FROM t' --seed " + std::to_string(seed)).out;
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_EQ((std::set{order(1), order(2), order(3)}).size(), 3);
}

TEST_F(RunCommand, RecordsARunThatReplaysToTheSameRows) {
  const ShellResult recorded = reweave("run", "--json --record run.json 'SELECT k FROM t'");
  EXPECT_THAT(recorded.err, HasSubstr("holds rows from your database"));
  const json replayed = shell("reweave replay --json run.json").json();
  EXPECT_EQ(replayed["mode"], "strict");
  EXPECT_EQ(replayed["rows"], recorded.json()["rows"]);
}

TEST_F(RunCommand, IsCancelledByCtrlCAndStillLeavesItsTrace) {
  // The spill file shows that the query has begun.
  const ShellResult result = shell(std::string(R"sh(
    set -m
    reweave run --db t.sql --dop 2 --set force_parallel=on --set memory_limit=1KB --record run.json )sh") +
                                   endless + R"sh( &
    until ls -l /proc/$!/fd 2>/dev/null | grep -q deleted || ! kill -0 $!; do sleep 0.05; done
    kill -INT $!
    wait $!)sh");
  expect_refusal(result, "cancelled");
  EXPECT_TRUE(exists("run.json"));
}

TEST_F(RunCommand, PrintsNoRowOfAQueryThatFails) {
  expect_refusal(reweave("run", "'SELECT k * 3074457345618260 FROM t'"), "overflow");
}

TEST_F(RunCommand, NamesTheCauseOfBadInput) {
  write("bad.sql", "SELECT 1;\nSELECT nme FROM t;");
  EXPECT_THAT(reweave("run", "--file bad.sql").err, AllOf(HasSubstr("bad.sql, line 2, column 8"), HasSubstr("nme")));
  expect_refusal(shell("reweave run --db missing.db 'SELECT 1'"), "missing.db");
  EXPECT_FALSE(exists("missing.db"));
  expect_refusal(reweave("run", ""), "give a query");
  expect_refusal(reweave("run", "--set packet_row=1 'SELECT 1'"), "packet_rows");
  expect_refusal(reweave("run", "--seed -1 'SELECT 1'"), "whole number");
  expect_refusal(reweave("run", "--record t.sql 'SELECT 1'"), "t.sql");
  expect_refusal(shell("reweave rnu"), "the nearest is run");
}

TEST_F(RunCommand, EndsCleanlyWhenItsOutputFails) {
  expect_refusal(reweave("run", "'SELECT * FROM t' >/dev/full"), "No space left");
  const ShellResult piped = reweave("run", "'SELECT * FROM t a, t b WHERE b.k < 9' | head -n 1; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(piped.status, 2);
  EXPECT_EQ(piped.err, "");
}

TEST_F(RunCommand, SaysWhenItCannotSpill) {
  expect_refusal(shell("TMPDIR=nowhere reweave run --db t.sql --set memory_limit=1KB 'SELECT * FROM t ORDER BY s'"),
                 "TMPDIR");
}

TEST_F(RunCommand, ExplainCountsBranchesAndEachThreadsRows) {
  const json plan = reweave("explain", "--json --analyze --sim 'SELECT k FROM t'").json();
  EXPECT_EQ(plan["branches"], 1);
  EXPECT_EQ(plan["reserved_threads"], 4);
  EXPECT_THAT(plan["used_threads"].get<int>(), AllOf(testing::Ge(1), testing::Le(4)));
  int rows = 0;
  for (const json& thread : plan["operators"].back()["threads"]) rows += thread["rows"].get<int>();
  EXPECT_EQ(rows, 3000);
}

TEST_F(RunCommand, ExplainPointsOutSkew) {
  EXPECT_THAT(reweave("explain", "--analyze --cores 4 --set page_rows=5000 'SELECT k FROM t'").out,
              HasSubstr("worker 0 has 3,000 of 3,000 rows"));
}

TEST_F(RunCommand, RefusesASpeedForWhatIsNoTask) {
  for (const std::string task : {"thread zero", "branch 1 worker 0"})
    EXPECT_EQ(reweave("run", "--cores 2 --speed '" + task + "=0.5' 'SELECT 1'").status, 0);
  for (const std::string typo : {"worker 0", "branch 1 wroker 0", "branch 1"})
    EXPECT_THAT(reweave("run", "--cores 2 --speed '" + typo + "=0.5' 'SELECT 1'").err, HasSubstr("--speed takes"));
}

TEST_F(RunCommand, SaysWhenThePlanLacksTheTaskOfASpeed) {
  const auto notes = [&](const std::string& task) {
    return reweave("run", "--cores 2 --speed '" + task + "=0.5' 'SELECT k FROM t'").err;
  };
  EXPECT_THAT(notes("branch 1 worker 3"), testing::Not(HasSubstr("does not have")));
  EXPECT_THAT(notes("branch 1 worker 4"), HasSubstr("branch 1 worker 4, which this plan does not have"));
  EXPECT_THAT(notes("branch 2 worker 0"), HasSubstr("does not have"));
}

TEST_F(RunCommand, RunsASavedPlanAndRefusesABadEdit) {
  reweave("explain", std::string("--format plan >plan.json ") + grouped);
  EXPECT_EQ(reweave("run", "--plan plan.json").out, reweave("run", grouped).out);
  shell("sed -i 's/\"gather\"/\"repartition\"/' plan.json");
  expect_refusal(reweave("run", "--plan plan.json"), "node");
}

TEST_F(RunCommand, RouteNamesTheThreadThatAnExchangeUses) {
  const int thread = shell("reweave route --dop 4 --json 2.0").json()["thread"];
  const json plan =
      reweave("explain", "--json --analyze 'SELECT row_number() OVER (PARTITION BY g + 0) FROM t WHERE g = 2'").json();
  const auto exchange =
      std::ranges::find(plan["operators"], "Repartition Streams", [](const json& each) { return each["operator"]; });
  ASSERT_NE(exchange, plan["operators"].end());
  EXPECT_EQ((*exchange)["threads"][thread]["rows"], 1000);
}

}  // namespace
}  // namespace reweave
