#include "props/generate/generate.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "props/oracle/oracle.h"

namespace reweave::props {
namespace {

constexpr std::size_t sample_size = 500;

Case case_from(std::uint64_t seed, const GenerateOptions& options = {}) {
  Choices choices = Choices::from_seed(seed);
  return generate_case(choices, options);
}

TEST(Generate, AnEmptyStreamGivesTheSimplestCase) {
  Choices choices({});
  const Case simplest = generate_case(choices);
  EXPECT_EQ(simplest.sql, "SELECT r1.k AS x2 FROM t0 AS r1");
  EXPECT_EQ(to_script(simplest.database), "CREATE TABLE \"t0\" (\"k\" INTEGER);\n");
}

TEST(Generate, StreamsOfOneRepeatedByteGiveValidCases) {
  for (int byte = 0; byte < 256; byte += 15) {
    const std::vector<std::uint8_t> bytes(4096, static_cast<std::uint8_t>(byte));
    Choices choices(bytes);
    const Case generated = generate_case(choices);
    EXPECT_NO_THROW(Connection(generated.database).prepare(without_hints(generated.sql))) << generated.sql;
  }
}

TEST(Generate, MostQueriesReturnRowsAndWouldShowAWrongOne) {
  std::size_t empty = 0;
  std::size_t inconclusive = 0;
  for (std::uint64_t seed = 0; seed < sample_size; ++seed) {
    const Case generated = case_from(seed);
    Oracle oracle(Connection(generated.database), generated.sql);
    std::vector<Row> rows(std::from_range, oracle.rows());
    if (rows.empty()) ++empty;
    rows.emplace_back(oracle.columns().size());
    if (!std::holds_alternative<Mismatch>(oracle.compare(rows))) ++inconclusive;
  }
  EXPECT_LT(empty, sample_size / 4);
  EXPECT_LT(inconclusive, sample_size / 50);
}

TEST(Generate, AnswersDoNotDependOnTheOrderOfTableRows) {
  for (std::uint64_t seed = 0; seed < sample_size; ++seed) {
    const Case generated = case_from(seed);
    Database reversed = generated.database;
    for (Table& table : reversed.tables) {
      std::reverse(table.rows.begin(), table.rows.end());
    }
    if ((generated.sql + schema_script(reversed)).contains(".rowid")) continue;
    Oracle oracle(Connection(generated.database), generated.sql);
    if (oracle.unanswered()) continue;
    const Comparison comparison = oracle.compare(Connection(reversed).query(without_hints(generated.sql)));
    EXPECT_TRUE(std::holds_alternative<Match>(comparison)) << "seed " << seed << ": " << generated.sql;
  }
}

TEST(Generate, ReachesEveryPartOfTheDialect) {
  std::string text;
  for (std::uint64_t seed = 0; seed < 4 * sample_size; ++seed) {
    const Case generated = case_from(seed);
    text += schema_script(generated.database) + generated.sql + generated.settings.back();
  }
  for (const char* part :
       {"LEFT JOIN",      "RIGHT JOIN", "FULL JOIN",    "CROSS JOIN", "NATURAL",        "USING",     "NOT EXISTS",
        "NOT IN (SELECT", "WITH q",     "CREATE VIEW",  "VALUES",     "UNION ALL",      "INTERSECT", "EXCEPT",
        "HAVING",         "OFFSET",     "NULLS LAST",   ".rowid",     "FILTER",         "(DISTINCT", "group_concat",
        "row_number",     "lag(",       "ROWS BETWEEN", "GLOB",       "COLLATE NOCASE", "strftime",  "WITHOUT ROWID",
        "MERGE JOIN",     "partition=", "memory_limit="}) {
    EXPECT_TRUE(text.contains(part)) << part;
  }
}

TEST(Generate, SomeKeysAllLandOnOneThread) {
  const GenerateOptions options{.route = [](std::int64_t key, std::uint32_t) { return key % 100 == 0 ? 0U : 1U; }};
  std::size_t colliding = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const std::vector<Row> rows = case_from(seed, options).database.tables[0].rows;
    if (std::any_of(rows.begin(), rows.end(), [](const Row& row) { return row[0] == Value(std::int64_t{200}); }))
      ++colliding;
  }
  EXPECT_GT(colliding, 0);
}

}  // namespace
}  // namespace reweave::props
