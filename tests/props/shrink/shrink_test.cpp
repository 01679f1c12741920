#include "props/shrink/shrink.h"

#include <gmock/gmock.h>

#include "props/harness/harness.h"
#include "props/harness/replay.h"
#include "props/harness/trial.h"
#include "props/sqlite/snapshot.h"

namespace reweave::props {
namespace {

/// Long runs of one key, on which merging exchanges stall.
Case skewed_groups(const char* exchange_spill) {
  const Database database = read_database(Connection::from_script(R"(
    CREATE TABLE t (id INTEGER PRIMARY KEY, k INTEGER, note TEXT);
    CREATE INDEX by_k ON t (k);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300) INSERT INTO t SELECT i, i / 40, 'x' FROM n;
  )"));
  return {database,
          "SELECT k, id, row_number() OVER (PARTITION BY k ORDER BY id) FROM t WHERE id <> 7 ORDER BY k, id",
          {"dop=4", "force_parallel=on", "page_rows=4", "packet_rows=2", "batch_rows=4", "exchange_packets=1",
           exchange_spill}};
}

TEST(Shrink, CutsTheExchangeDeadlockToAFewRowsAndPreemptions) {
  Subject subject(skewed_groups("exchange_spill=off"));
  Choices choices = Choices::from_seed(1);
  const Report report = Harness({.plans = 50, .threads_percent = 0, .faults = DrawnFaults{0}, .shrink = false})
                            .check(subject, choices, 1);
  ASSERT_TRUE(report.finding);

  const std::optional<Trace> shrunk = shrink(*report.finding, {.time = std::chrono::minutes(5)});
  ASSERT_TRUE(shrunk);
  EXPECT_EQ(shrunk->failure->kind, FailureKind::deadlock);
  EXPECT_LE(measure(*shrunk).table_rows, 20);
  EXPECT_LE(measure(*shrunk).preemptions, 2);
  const Replay replayed = replay(*shrunk);
  EXPECT_EQ(replayed.verdict, Verdict::fail);
  EXPECT_EQ(replayed.mode, ReplayMode::strict);
}

TEST(Shrink, GivesNothingForATraceThatPasses) {
  Subject subject({{}, "SELECT 1", {}});
  const Planned planned = subject.plan(subject.settings());
  Trial trial(subject, planned);
  const CheckedRun run = trial.simulate(*sim::make_strategy("random", 1));
  EXPECT_FALSE(shrink(trial.trace(run)));
}

}  // namespace
}  // namespace reweave::props
