#include "props/shrink/reduce.h"

#include <gmock/gmock.h>

#include "props/generate/generate.h"
#include "props/oracle/oracle.h"
#include "props/shrink/query_cuts.h"
#include "props/sqlite/snapshot.h"

namespace reweave::props {
namespace {

using testing::Contains;
using testing::ElementsAre;

/// A stand-in for a bug, which shows in any valid query that has `word` and returns the value 77.
Reducer returns_77_with(std::string word) {
  return {[word = std::move(word)](const Candidate& candidate) {
    const Case& tried = candidate.spelled_out;
    try {
      const std::vector<Row> rows = Connection(tried.database).query(without_hints(tried.sql));
      const auto has_77 = [](const Row& row) { return testing::Value(row, Contains(Value(std::int64_t{77}))); };
      return tried.sql.contains(word) && std::any_of(rows.begin(), rows.end(), has_77);
    } catch (const SqliteError&) {
      return false;
    }
  }};
}

Database numbers() {
  return read_database(Connection::from_script(R"(
    CREATE TABLE t (id INTEGER PRIMARY KEY, a INT NOT NULL, b TEXT COLLATE NOCASE);
    CREATE INDEX by_a ON t (a);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200) INSERT INTO t SELECT i + 500, i, 'x' FROM n;
    CREATE TABLE u (k INT);
    INSERT INTO u VALUES (77), (78);
    CREATE VIEW v AS SELECT a, b FROM t WHERE a > 3;
  )"));
}

TEST(Reduce, ScalesRowsAndPacketsDownTogether) {
  Case large{{{{"t", {{"a", "INT"}}}}}, "SELECT a FROM t", {"packet_rows=1024"}};
  large.database.tables[0].rows.assign(4096, {std::int64_t{1}});
  const Reducer has_four_packets{[](const Candidate& cut) {
    const std::string& setting = cut.spelled_out.settings[0];
    const Database& database = cut.spelled_out.database;
    return !database.tables.empty() && !database.tables[0].columns.empty() &&
           count_rows(database) == 4 * std::stoul(setting.substr(setting.find('=') + 1));
  }};
  EXPECT_EQ(count_rows(reduce({large}, has_four_packets).spelled_out.database), 64U);
}

TEST(Reduce, ReachesTheExactMinimum) {
  const Case large{
      numbers(),
      "SELECT DISTINCT b, max(abs(a) + 0) AS top FROM v LEFT JOIN u ON k = a + 1000 WHERE a <> 5 AND b LIKE 'x%' "
      "GROUP BY a, b ORDER BY top DESC LIMIT 150 OPTION (MAXDOP 4, HASH JOIN)",
      {"dop=8", "page_rows=64", "memory_limit=4KB", "exchange_spill=off"}};
  const Candidate small = reduce({large, {{"join", "hash"}}}, returns_77_with("GROUP BY"));
  EXPECT_EQ(small.spelled_out.sql, "WITH v AS (SELECT a FROM t) SELECT a FROM v GROUP BY a");
  EXPECT_EQ(to_script(small.spelled_out.database), "CREATE TABLE \"t\" (\"a\" INT);\nINSERT INTO \"t\" VALUES (77);\n");
  EXPECT_THAT(small.spelled_out.settings, ElementsAre("dop=1", "page_rows=1", "exchange_spill=off"));
  EXPECT_TRUE(small.decisions.empty());
}

TEST(Reduce, KeepsTheBestSoFarWhenToldToStop) {
  Reducer reducer = returns_77_with("SELECT");
  int attempts_left = 12;
  reducer.proceed = [&] { return attempts_left-- > 0; };
  const Candidate partly = reduce({{numbers(), "SELECT a FROM t"}}, reducer);
  EXPECT_TRUE(reducer.fails(partly));
  EXPECT_THAT(count_rows(partly.spelled_out.database), testing::AllOf(testing::Gt(1), testing::Lt(202)));
}

TEST(QueryCuts, ReachIntoEveryClause) {
  const auto cuts_of = shorter_queries;
  EXPECT_THAT(cuts_of("SELECT a, b FROM t UNION SELECT c, d FROM u"),
              Contains("SELECT b FROM t UNION SELECT d FROM u"));
  EXPECT_THAT(cuts_of("SELECT a FROM t UNION ALL SELECT c FROM u"), Contains("SELECT c FROM u"));
  EXPECT_THAT(cuts_of("SELECT 1 FROM t WHERE a IN (SELECT b FROM u)"), Contains("SELECT b FROM u"));
  EXPECT_THAT(cuts_of("SELECT 1 FROM t JOIN u ON a = b, w"), Contains("SELECT 1 FROM u, w"));
  EXPECT_THAT(cuts_of("SELECT 1 FROM t FULL JOIN u USING (k)"), Contains("SELECT 1 FROM t JOIN u USING (k)"));
  EXPECT_THAT(cuts_of("SELECT sum(a) FILTER (WHERE b) FROM t"), Contains("SELECT sum(a) FROM t"));
  EXPECT_THAT(cuts_of("SELECT rank() OVER (PARTITION BY a ORDER BY b)"), Contains("SELECT rank() OVER (ORDER BY b)"));
}

TEST(QueryCuts, OfGeneratedQueriesEndInATinyOne) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Choices choices = Choices::from_seed(seed);
    const Case generated = generate_case(choices);
    const Reducer is_valid{
        [&](const Candidate& cut) { return cut.spelled_out.database.tables == generated.database.tables; }};
    EXPECT_LT(reduce({generated}, is_valid).spelled_out.sql.size(), 60) << generated.sql;
  }
}

}  // namespace
}  // namespace reweave::props
