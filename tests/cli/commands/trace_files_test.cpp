#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/shell.h"

namespace reweave {
namespace {

using testing::HasSubstr;

class TraceFiles : public ShellTest {
 protected:
  /// A script whose one table is too large for a trace to spell out.
  static constexpr const char* large = R"(CREATE TABLE t(k);
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20001) INSERT INTO t SELECT i FROM n;)";

  nlohmann::json replayed_rows(const std::string& script, const std::string& sql) const {
    write("d.sql", script);
    write("q.sql", sql);
    const ShellResult result =
        shell("reweave run --db d.sql --file q.sql --record t.json && reweave replay t.json --json");
    EXPECT_EQ(result.status, 0) << result;
    return result.json()["rows"];
  }
};

TEST_F(TraceFiles, ReplayWhateverTheQueryReads) {
  const std::string table = "CREATE TABLE t(k INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO t VALUES (5);";
  const auto five = nlohmann::json::parse("[[5]]");
  EXPECT_EQ(replayed_rows("CREATE TEMP TABLE t(k); INSERT INTO t VALUES (5)", "SELECT k FROM t"), five);
  EXPECT_EQ(replayed_rows(table, "SELECT seq FROM sqlite_sequence"), five);
  EXPECT_EQ(replayed_rows(table + "CREATE INDEX i ON t(k) WHERE k > 1", "SELECT k FROM t INDEXED BY i WHERE k > 1"),
            five);
}

TEST_F(TraceFiles, KnowALargeDatabaseByItsRows) {
  replayed_rows(large, "SELECT count(*) FROM t");
  write("moved.sql", std::string("-- The same rows.\n") + large);
  write("d.sql", std::string(large) + "DELETE FROM t WHERE k = 9");
  EXPECT_THAT(shell("reweave replay t.json").err, HasSubstr("its checksum differs"));
  EXPECT_EQ(shell("reweave replay t.json --db moved.sql && reweave view t.json --db moved.sql -o p.html").status, 0);
}

TEST_F(TraceFiles, StayPrivateAndNeverReplaceTheFileBehindStdout) {
  replayed_rows("CREATE TABLE t(k)", "SELECT k FROM t");
  EXPECT_EQ(
      shell("chmod 600 t.json; reweave run --db d.sql --file q.sql --record t.json >/dev/null; stat -c %a t.json").out,
      "600\n");
  shell("echo kept > log; reweave view t.json --format perfetto -o /dev/stdout >> log");
  EXPECT_THAT(read("log"), testing::StartsWith("kept\n{"));
}

TEST_F(TraceFiles, AreReportedThoughALaterQueryIsRefused) {
  const ShellResult result = shell(R"sh(
      (cat "$CHECKOUT/examples/skewed_join.sql"; echo '; SELECT absent') > q.sql
      reweave check --db "$CHECKOUT/examples/shop.sql" --file q.sql --set exchange_spill=off --no-shrink --json)sh");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_EQ(result.json()["failure"]["kind"], "deadlock");
  EXPECT_THAT(result.err, HasSubstr("no such column: absent"));
}

}  // namespace
}  // namespace reweave
