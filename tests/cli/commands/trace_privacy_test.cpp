#include <gmock/gmock.h>
#include <unistd.h>

#include <format>
#include <nlohmann/json.hpp>

#include "props/sqlite/connection.h"
#include "props/trace/trace.h"
#include "props/trace/value_json.h"
#include "tests/support/shell.h"

namespace reweave {
namespace {

/// Every value that no query here reads holds "secret", or is a number that starts with 7777.
constexpr std::string_view staff = R"(
    CREATE TABLE person(id INTEGER PRIMARY KEY, mail TEXT NOT NULL UNIQUE, code INT UNIQUE, team INT, pin TEXT COLLATE nocase,
                        initial AS (substr(pin, 1, 1)));
    WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 60)
    INSERT INTO person SELECT 77770000 + i, 'secret@' || i, 100 - i, i % 4,
                              iif(i % 9, char(65 + i * 7 % 5 + i % 2 * 32) || ' secret', NULL) FROM n;
    CREATE INDEX by_team ON person(team, pin DESC);
    CREATE TABLE team(team INT, title TEXT, token TEXT, PRIMARY KEY (team, token DESC)) WITHOUT ROWID;
    INSERT INTO team VALUES (1, 'red', 'secret a'), (1, 'rose', 'secret b'), (2, 'blue', 'secret c');
    CREATE VIEW everyone(a, b, c, d, e, f) AS SELECT * FROM person;
    CREATE TABLE title(x); INSERT INTO title VALUES ('secret');)";

class TracePrivacy : public ShellTest {
 protected:
  /// Records a parallel run, and expects it to replay strictly with SQLite's rows and to give away no secret.
  props::Database record(std::string_view script, const std::string& sql, const std::string& options = "") const {
    SCOPED_TRACE(sql);
    write("d.sql", script);
    write("q.sql", sql);
    const ShellResult result = shell(
        std::format("reweave run --db d.sql --file q.sql --record t.json --sim --dop 3 --set force_parallel=on --set "
                    "page_rows=4 {} "
                    ">/dev/null && reweave view t.json -o page.html && reweave replay t.json --nearby 3 >/dev/null && "
                    "reweave replay t.json --json",
                    options));
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.json()["mode"], "strict");
    std::vector<nlohmann::json> expected;
    for (const props::Row& row : props::Connection::from_script(std::string(script)).query(sql)) {
      expected.push_back(nlohmann::json::parse(props::to_json_text(row)));
    }
    EXPECT_THAT(result.json()["rows"].get<std::vector<nlohmann::json>>(), testing::UnorderedElementsAreArray(expected));
    expect_no_secret("t.json page.html");
    return std::get<props::Database>(props::parse_trace(read("t.json")).database);
  }

  void expect_no_secret(const std::string& files) const {
    const ShellResult found = shell("grep -c -e secret -e 777700 " + files + " >/dev/null");
    EXPECT_EQ(found.status, 1) << found;
  }

  /// Such as "t.a t.b".
  static std::string columns_of(const props::Database& database) {
    std::string list;
    for (const props::Table& table : database.tables) {
      for (const props::Column& column : table.columns)
        list += (list.empty() ? "" : " ") + table.name + "." + column.name;
    }
    return list;
  }

  /// The modes of a trace of `d.sql` and of what is made from it, after `setup`.
  std::string modes_after(const std::string& setup, const std::string& database = "d.sql") const {
    return shell(std::format("rm -rf d.sql out own; umask 022; echo 'CREATE TABLE t(k)' > d.sql; {}; "
                             "reweave run --db {} 'SELECT k FROM t' --record out/t.json >/dev/null && cd out && "
                             "reweave view t.json -o p.html && reweave view t.json --format perfetto > p.json && "
                             "stat -c %a t.json p.html p.json | sort -u",
                             setup, database))
        .out;
  }
};

TEST_F(TracePrivacy, KeepsOnlyTheColumnsThatAreRead) {
  EXPECT_EQ(columns_of(record(staff, "SELECT sum(code) FROM person")), "person.code");
  EXPECT_EQ(columns_of(record(staff, "SELECT initial FROM person")), "person.initial");
  EXPECT_EQ(columns_of(record(staff, "SELECT title FROM team")), "team.title");
  EXPECT_EQ(columns_of(record(staff, "SELECT count(*) FROM person, team")), "person.(unused 1) team.(unused 2)");
}

TEST_F(TracePrivacy, KeepsWhatAJoinComparesWithoutNamingIt) {
  record(staff, "SELECT code, title FROM person NATURAL JOIN team");
  record(staff, "SELECT code FROM person FULL JOIN team USING (team)");
  record(staff,
         "SELECT code FROM person WHERE code < 50 AND (1 OR EXISTS (SELECT 1 FROM person JOIN team USING (team)))");
}

TEST_F(TracePrivacy, LeavesEmptyWhatOnlyAStarOrAViewNames) {
  record(staff, "SELECT c FROM everyone WHERE d = 1");
  record(staff, "SELECT code FROM (SELECT * FROM person)");
  record(staff, "SELECT title FROM team WHERE EXISTS (SELECT * FROM person WHERE code = team.team + 50)");
}

TEST_F(TracePrivacy, KeepsTheOrderOfKeysButNotTheirValues) {
  EXPECT_EQ(columns_of(record(staff, "SELECT code FROM person INDEXED BY by_team WHERE team = 1")),
            "person.code person.team person.(order 1)");
  EXPECT_EQ(columns_of(record(staff, "SELECT title FROM team WHERE team = 1")), "team.team team.title team.(order 1)");
}

TEST_F(TracePrivacy, KeepsTheIndexesThatAPlanNames) {
  for (const char* index : {"sqlite_autoindex_person_1", "sqlite_autoindex_person_2", "by_team"}) {
    write("d.sql", staff);
    nlohmann::json plan =
        shell("reweave explain --db d.sql --format plan --dop 1 'SELECT code FROM person' | tr -d '\\n'").json();
    plan["root"]["index"] = index;
    write("plan.json", plan.dump());
    record(staff, "SELECT code FROM person", "--plan plan.json");
  }
}

TEST_F(TracePrivacy, KeepsPartitionsButNotTheirKeys) {
  write("d.sql", staff);
  const std::string partitions = "--set partition=person.pin:b,d --set partition=title.x:1";
  nlohmann::json plan =
      shell("reweave explain --db d.sql --format plan --dop 1 'SELECT code FROM person' | tr -d '\\n'").json();
  plan["root"].erase("index");
  plan["root"]["partition"] = 1;
  write("plan.json", plan.dump());
  const ShellResult result = shell(std::format(
      "reweave run --db d.sql --plan plan.json 'SELECT code FROM person' --json --record t.json {} > run.json;"
      "reweave replay t.json --json",
      partitions));
  EXPECT_EQ(result.json()["mode"], "strict") << result;
  EXPECT_EQ(result.json()["rows"], nlohmann::json::parse(read("run.json"))["rows"]);
  EXPECT_THAT(result.json()["rows"].size(), testing::AllOf(testing::Gt(0U), testing::Lt(60U)));
  expect_no_secret("t.json");
  record(staff, "SELECT code FROM person", partitions);
}

TEST_F(TracePrivacy, KeepsRowidsOnlyIfTheyAreRead) {
  const std::string heap =
      "CREATE TABLE t(_rowid_, a); INSERT INTO t(rowid, _rowid_, a) VALUES (5, 'secret', 1), (9, 3, 2)";
  EXPECT_THAT(record(heap, "SELECT a FROM t").tables.at(0).rowids, testing::IsEmpty());
  EXPECT_THAT(record(heap, "SELECT a FROM t WHERE oid > 5").tables.at(0).rowids, testing::ElementsAre(5, 9));
}

TEST_F(TracePrivacy, RemembersTheEncodingAndWhatIsTemporary) {
  const props::Database database = record(
      R"(PRAGMA encoding = 'UTF-16be';
         CREATE TABLE t(a, b); CREATE INDEX i ON t(a); INSERT INTO t VALUES ('é', 'secret');
         CREATE VIEW v AS SELECT a FROM t;
         CREATE TEMP TABLE t(b, a); CREATE INDEX temp.i ON t(b); INSERT INTO t VALUES (2, 'secret');
         CREATE TEMP VIEW v AS SELECT b FROM t)",
      "SELECT main.t.a, temp.t.b, m.a, e.b FROM main.t, t, main.v AS m, v AS e");
  EXPECT_EQ(database.encoding, props::TextEncoding::utf16be);
  EXPECT_EQ(props::Connection(database).query("SELECT hex(a) FROM main.t").at(0), props::Row{std::string("00E9")});
}

TEST_F(TracePrivacy, HoldsThroughCheckAndShrink) {
  const ShellResult result = shell(R"sh(
      umask 022
      (cat "$CHECKOUT/examples/shop.sql"; echo "; ALTER TABLE customer ADD pin DEFAULT 'secret'") > d.sql; chmod 600 d.sql
      reweave check --db d.sql --file "$CHECKOUT/examples/skewed_join.sql" --set exchange_spill=off --no-shrink --out out >&2
      reweave shrink out/*.json --time 1s >&2
      for trace in out/*.json; do reweave replay $trace | grep -c '^fail: strict'; stat -c %a $trace; done)sh");
  EXPECT_EQ(result.out, "1\n600\n1\n600\n") << result;
  expect_no_secret("out/*.json");
}

TEST_F(TracePrivacy, HoldsOnThePageOfATraceWithEveryColumn) {
  record("CREATE TABLE t(a); INSERT INTO t VALUES (1)", "SELECT a FROM t");
  props::Trace trace = props::parse_trace(read("t.json"));
  props::Table& table = std::get<props::Database>(trace.database).tables.at(0);
  table.columns.push_back({"b"});
  table.rows.at(0).emplace_back("secret");
  write("t.json", props::to_json_text(trace));
  EXPECT_EQ(shell("reweave view t.json -o page.html && reweave replay t.json").status, 0);
  expect_no_secret("page.html");
}

TEST_F(TracePrivacy, LetsNoOneReadWhoCouldNotReadTheDatabase) {
  EXPECT_EQ(modes_after("true"), "644\n");
  EXPECT_EQ(modes_after("umask 077"), "600\n");
  EXPECT_EQ(modes_after("chmod 600 d.sql"), "600\n");
  EXPECT_EQ(modes_after("chmod 640 d.sql"), "640\n");
  EXPECT_EQ(modes_after("chmod 604 d.sql"), "600\n");
  EXPECT_EQ(modes_after("chmod 600 d.sql; mkdir out; touch out/t.json out/p.html"), "600\n");
  EXPECT_EQ(modes_after("mkdir -m 700 own; mv d.sql own; ln -s own/d.sql d.sql"), "600\n");
  EXPECT_EQ(modes_after("true", "<(cat d.sql)"), "600\n");
}

TEST_F(TracePrivacy, LetsNoOtherGroupRead) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file to any group";
  EXPECT_EQ(modes_after("chmod 640 d.sql; chgrp 12345 d.sql"), "600\n");
  EXPECT_EQ(modes_after("chmod 640 d.sql; mkdir out; chgrp 12345 d.sql out; chmod g+s out"), "640\n");
}

TEST_F(TracePrivacy, IsNeverWrittenAsTheJournalOfALinkedDatabase) {
  const ShellResult result =
      shell("touch real.db; ln -s real.db link; reweave run --db link 'SELECT 1' --record real.db-journal");
  EXPECT_THAT(result.err, testing::HasSubstr("it is an input"));
  EXPECT_FALSE(exists("real.db-journal"));
}

}  // namespace
}  // namespace reweave
