#include <gmock/gmock.h>

#include "props/slt/result.h"
#include "props/slt/runner.h"

namespace reweave::props::slt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view ten_rows = R"(statement ok
CREATE TABLE t(a INTEGER, b TEXT);
INSERT INTO t VALUES (3,'c'), (1,'a'), (2,''), (10,NULL), (4,'d'), (5,'e'), (6,'f'), (7,'g'), (8,'h'), (9,'i')

)";

/// The outcomes of `records`, which run after `ten_rows`.
std::vector<Outcome> outcomes_of(std::string_view records) {
  Runner runner;
  std::vector<Outcome> outcomes;
  for (const Record& record : parse_script(std::string(ten_rows).append(records), "test").records) {
    outcomes.push_back(runner.run(record));
  }
  outcomes.erase(outcomes.begin());
  return outcomes;
}

auto has_status(Status status) { return testing::Field(&Outcome::status, status); }

TEST(SltScript, KeepsOnlyWhatIsMeantForSqlite) {
  const Script script = parse_script(
      "\xEF\xBB\xBFhash-threshold 8\r\n\r\n"
      "onlyif mssql\r\nhalt\r\n\r\n"
      "skipif sqlite # not here\r\nquery I\r\nSELECT 1\r\n----\r\n1\r\n\r\n"
      "# a comment\r\nskipif mysql\r\nonlyif sqlite\r\nquery IT rowsort one\r\nSELECT "
      "2,\r\n'x'\r\n----\r\n2\r\nx\r\n\r\n"
      "halt\r\n\r\nquery I\r\nSELECT 3",
      "test");
  ASSERT_EQ(script.records.size(), 1U);
  EXPECT_EQ(script.skipped_queries, 2U);
  EXPECT_EQ(script.records[0].line, 15U);
  EXPECT_EQ(script.records[0].sql, "SELECT 2,\n'x'");
  const auto& query = std::get<QueryRecord>(script.records[0].kind);
  EXPECT_EQ(query.label, "one");
  EXPECT_THAT(query.expected, ElementsAre("2", "x"));
}

TEST(SltScript, NamesTheLineThatIsWrong) {
  for (const std::string_view line : {"SELECT 1", "query X", "query I sorted", "statement maybe"}) {
    EXPECT_THAT([&] { parse_script("\n" + std::string(line) + "\nSELECT 1\n", "a.test"); },
                ThrowsMessage<std::runtime_error>(HasSubstr("a.test, line 2")));
  }
}

TEST(SltResult, SpellsValuesAsTheCorpusDoes) {
  const std::vector<Row> rows{
      {std::int64_t{4294967297}, -2.9, 0.0625, std::string("7x"), std::string(), std::string("é\n"), 1.0, Null{}}};
  EXPECT_THAT(render(rows, {.types = "IIRRTTTI"}),
              ElementsAre("1", "-2", "0.063", "7.000", "(empty)", "@@@", "1.0", "NULL"));
}

TEST(SltResult, HashesALineForEachValue) {
  const std::vector<std::string> values{"1", "2"};
  EXPECT_EQ(hash_line(values), "2 values hashing to 6ddb4095eb719e2a9f0a3f95677d24e0");
}

TEST(SltRunner, PassesRightAnswersInParallel) {
  const auto outcomes = outcomes_of(
      "query IT rowsort\nSELECT a, b FROM t WHERE a IN (2, 10)\n----\n10\nNULL\n2\n(empty)\n\n"
      "query I nosort\nSELECT a FROM t WHERE a < 3 ORDER BY 1\n----\n"
      "2 values hashing to 6ddb4095eb719e2a9f0a3f95677d24e0\n\n"
      "query II valuesort\nSELECT max(a), min(a) FROM t\n----\n1\n10\n");
  EXPECT_THAT(outcomes,
              testing::Each(testing::AllOf(has_status(Status::passed), testing::Field(&Outcome::parallel, true))));
}

TEST(SltRunner, FailsEveryKindOfWrongResult) {
  const auto outcomes = outcomes_of(
      "query I\nSELECT count(*) FROM t\n----\n11\n\n"
      "query I\nSELECT count(*) FROM t\n----\n\n"
      "query II\nSELECT count(*) FROM t\n----\n10\n\n"
      "query I\nSELECT a FROM t WHERE a < 3 ORDER BY a\n----\n2\n1\n\n"
      "query I\nSELECT a FROM t WHERE a < 3 ORDER BY a\n----\n2 values hashing to 00000000000000000000000000000000\n\n"
      "query I\nSELECT missing FROM t\n----\n\n"
      "statement error\nSELECT 1\n\n"
      "statement ok\nDROP TABLE missing\n");
  EXPECT_THAT(outcomes, testing::AllOf(testing::SizeIs(8), testing::Each(has_status(Status::failed))));
}

TEST(SltRunner, HoldsQueriesWithOneLabelToOneResult) {
  EXPECT_THAT(outcomes_of("query I nosort same\nSELECT 1\n----\n1\n\nquery I nosort same\nSELECT 2\n----\n2\n"),
              ElementsAre(has_status(Status::passed), has_status(Status::failed)));
}

TEST(SltRunner, SeesWhatAStatementChanged) {
  EXPECT_THAT(outcomes_of("query I\nSELECT count(*) FROM t\n----\n10\n\nstatement ok\nDELETE FROM t WHERE a > 1\n\n"
                          "query I\nSELECT count(*) FROM t\n----\n1\n"),
              testing::Each(has_status(Status::passed)));
}

TEST(SltRunner, AllowsAnotherOrderOnlyWhereSqlDoes) {
  EXPECT_THAT(outcomes_of("query I nosort\nSELECT a FROM t\n----\n3\n1\n2\n10\n4\n5\n6\n7\n8\n9\n"),
              ElementsAre(has_status(Status::passed_by_contract)));
}

TEST(SltRunner, CountsARefusalAndAnOverflowAsUnsupported) {
  EXPECT_THAT(outcomes_of("query R\nSELECT length(randomblob(2))\n----\n2.000\n\n"
                          "query T\nSELECT typeof(a * 9223372036854775807) FROM t WHERE a = 2\n----\nreal\n"),
              ElementsAre(has_status(Status::unsupported), has_status(Status::unsupported)));
}

TEST(SltRunner, LetsNoStatementWriteAFile) {
  const std::string path = testing::TempDir() + "slt_must_not_write.db";
  EXPECT_THAT(
      outcomes_of("statement error\nATTACH '" + path + "' AS other\n\nstatement error\nVACUUM INTO '" + path + "'\n"),
      testing::Each(has_status(Status::passed)));
  EXPECT_FALSE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace reweave::props::slt
