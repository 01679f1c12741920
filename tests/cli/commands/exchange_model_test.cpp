// Each part of the exchange model, reached from SQL and checked against SQLite: under the scheduler, and on OS threads.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/shell.h"

namespace reweave {
namespace {

struct ModelPart {
  std::string name;
  std::string sql;
  /// Patterns that the output of `explain --analyze` must hold.
  std::vector<std::string> shows;
  std::string options;
};

constexpr std::string_view model_tables = R"(
  CREATE TABLE fact (id INTEGER PRIMARY KEY, k INTEGER, v INTEGER);
  CREATE TABLE heap (k INTEGER, v INTEGER);
  CREATE TABLE few (low INTEGER, high INTEGER);
  CREATE INDEX fact_k ON fact (k);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400) INSERT INTO fact SELECT i, i * 7 % 20, i * 13 % 101 FROM n;
  INSERT INTO heap SELECT v, k FROM fact ORDER BY id * 31 % 400;
  INSERT INTO few VALUES (0, 3), (3, 9), (9, 12), (15, 30);
)";

const std::vector<ModelPart> model_parts = {
    {"HeapScan", "SELECT v FROM heap", {"Table Scan.*parallel"}},
    {"ClusteredSeek", "SELECT v FROM fact WHERE id BETWEEN 50 AND 300", {"Clustered Index Seek.*parallel"}},
    {"IndexSeek", "SELECT k FROM fact WHERE k > 9 ORDER BY k", {"Gather.*merging", "Index Seek.*parallel"}},
    {"PartialAndGlobalAggregates", "SELECT k, sum(v) FROM fact GROUP BY k OPTION (HASH GROUP)", {"global", "partial"}},
    {"MergeJoinOverMergingExchanges",
     "SELECT a.id, b.v FROM fact a JOIN fact b ON a.id = b.k OPTION (MERGE JOIN)",
     {"Merge Join", "Repartition.*merging"}},
    {"BroadcastJoinWithABitmap",
     "SELECT heap.v FROM few JOIN heap ON heap.k = few.low OPTION (HASH JOIN)",
     {"broadcast", "Scan.*bitmap"}},
    {"PartitionedJoinWithABitmap",
     "SELECT heap.v FROM few JOIN heap ON heap.k = few.low OPTION (HASH JOIN)",
     {"hash on heap.k", "Scan.*bitmap"},
     "--set broadcast_rows=0"},
    {"CollocatedJoin",
     "SELECT count(*) FROM fact JOIN heap USING (v)",
     {"Distribute.*demand"},
     "--set partition=fact.v:5,10,15 --set partition=heap.v:5,10,15"},
    {"RangeRoutingAndSegment",
     "SELECT k, rank() OVER (PARTITION BY k ORDER BY v) FROM heap",
     {"range on", "Segment"},
     "--set partition=heap.k:25,50,75"},
    {"FewOuterRowsWithASeek",
     "SELECT low, id FROM few JOIN fact ON k >= low AND k < high OPTION (LOOP JOIN, FORCE ORDER)",
     {"round robin", "Index Seek"}},
    {"LoopJoinWithARescan",
     "SELECT low, v FROM few JOIN heap ON k >= low AND k < high OPTION (LOOP JOIN, FORCE ORDER, QUERYTRACEON 2329)",
     {"Nested Loops", "skew: "}},
    {"SerialZone",
     "SELECT k, row_number() OVER (PARTITION BY k ORDER BY id) FROM (SELECT * FROM fact ORDER BY id LIMIT 300)",
     {"Top .*serial", "Distribute"}},
    {"SpillsPastAnEvenShare", "SELECT * FROM heap ORDER BY k, v", {"spilled_bytes"}, "--set memory_limit=4KB"},
    {"EarlyClose", "SELECT id FROM fact ORDER BY id LIMIT 5 OPTION (MAXDOP 64)", {"Top", "DOP 64"}},
};

class ExchangeModel : public ShellTest, public testing::WithParamInterface<ModelPart> {};

TEST_P(ExchangeModel, IsReachedFromSqlAndEqualsSqlite) {
  write("tables.sql", model_tables);
  write("query.sql", GetParam().sql);
  const std::string arguments =
      " --db tables.sql --file query.sql --dop 4 --set force_parallel=on --set page_rows=8 --set batch_rows=16 --set "
      "packet_rows=8 " +
      GetParam().options;
  const ShellResult plan = shell("reweave explain --analyze --cores 4" + arguments);
  for (const std::string& pattern : GetParam().shows)
    EXPECT_THAT(plan.out, testing::ContainsRegex(pattern)) << plan.out;

  const ShellResult checked = shell("reweave check --json --plans 1 --schedules 100" + arguments);
  ASSERT_EQ(checked.status, 0) << checked;
  EXPECT_GT(checked.json()["on_threads"], 0);
}

INSTANTIATE_TEST_SUITE_P(Parts, ExchangeModel, testing::ValuesIn(model_parts),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace reweave
