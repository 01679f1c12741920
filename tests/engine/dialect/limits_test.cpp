#include "engine/sql/limits.h"

#include <gmock/gmock.h>

#include <reweave/sim.h>

#include <format>

#include "engine/api/compile.h"
#include "engine/data/error.h"
#include "engine/run/execution.h"
#include "engine/sql/bind.h"
#include "tests/engine/dialect/dialect.h"

namespace reweave::engine {
namespace {

/// `pattern` for each number from 1 to `count`, which it may show as {0}, and the one before it as {1}.
std::string numbered(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t before = 0, i = 1; i <= count; before = i++) {
    text += std::vformat(pattern, std::make_format_args(i, before));
  }
  return text;
}

/// A query that grows deeper by repeating `opening` and `closing`, and whose answer stays one row that holds 1.
struct DeepShape {
  std::string_view name;
  std::string_view head;
  std::string_view opening;
  std::string_view middle;
  std::string_view closing;
  std::string_view tail;

  friend void PrintTo(const DeepShape& shape, std::ostream* out) { *out << shape.name; }

  std::string at_depth(std::size_t depth) const {
    return std::format("{}{}{}{}{}", head, numbered(opening, depth), middle, numbered(closing, depth),
                       std::vformat(tail, std::make_format_args(depth)));
  }
};

constexpr DeepShape deep_shapes[] = {
    {"parentheses", "SELECT ", "(", "i", ")", " FROM u WHERE v = 100"},
    {"products", "SELECT i", " * i", "", "", " FROM u WHERE v = 100"},
    {"calls", "SELECT ", "abs(", "i", ")", " FROM u WHERE v = 100"},
    {"cases", "SELECT ", "CASE WHEN i > {0} THEN r ELSE ", "i", " END", " FROM t WHERE id = 1"},
    {"scalar_subqueries", "SELECT ", "(SELECT ", "1", " FROM u WHERE v = 100)", ""},
    {"correlated_subqueries", "SELECT i FROM u AS u0 WHERE v = 100",
     " AND EXISTS (SELECT 1 FROM u AS u{0} WHERE u{0}.v = u{1}.v", "", ")", ""},
    {"derived_tables", "", "SELECT min(i) AS i FROM (", "SELECT i FROM u", ")", ""},
    {"nested_joins", "SELECT count(*) FROM u", " JOIN ((SELECT 1) ", "JOIN (SELECT 1)", ")", " WHERE v = 100"},
    {"with_chain", "WITH w0 AS (SELECT 1 AS i)", ", w{0} AS (SELECT i FROM w{1})", "", "", " SELECT i FROM w{0}"},
    {"sibling_subqueries", "SELECT i FROM u WHERE v = 100", " AND i NOT IN (SELECT i + {0} FROM k)", "", "", ""},
    {"exceptions", "SELECT i FROM u WHERE v = 100", " EXCEPT SELECT i + {0} FROM k", "", "", ""},
    {"windows", "SELECT 1 IN (0", ", rank() OVER (ORDER BY i + {0})", "", "", ") FROM u WHERE v = 100"},
};

bool is_past_a_limit(const std::string& sql, Catalog& catalog) {
  try {
    bind_sql(sql, catalog);
    return false;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::unsupported) << error.what();
    return true;
  }
}

class DeepQuery : public testing::TestWithParam<DeepShape> {};

TEST_P(DeepQuery, RunsOnAFiberAtItsDeepestAndIsRefusedBeyond) {
  const auto catalog = open_dialect_tables();
  std::size_t accepted = 20;
  std::size_t refused = 2 * max_sql_depth;
  ASSERT_FALSE(is_past_a_limit(GetParam().at_depth(accepted), *catalog));
  ASSERT_TRUE(is_past_a_limit(GetParam().at_depth(20'000), *catalog));
  while (accepted + 1 < refused) {
    const std::size_t depth = (accepted + refused) / 2;
    (is_past_a_limit(GetParam().at_depth(depth), *catalog) ? refused : accepted) = depth;
  }

  std::vector<Value> answer;
  const sim::Outcome outcome = sim::run(*sim::make_strategy("random", 1), [&] {
    const Settings settings{.dop = 2, .page_rows = 2, .force_parallel = true};
    const PreparedPlan prepared(compile(GetParam().at_depth(accepted), *catalog, settings), settings);
    Execution execution(prepared);
    while (const std::optional<Batch> batch = execution.next()) {
      for (std::uint32_t row = 0; row < batch->rows; ++row) answer.emplace_back(batch->columns[0].at(row));
    }
  });
  ASSERT_FALSE(outcome.failure) << outcome.failure->message;
  EXPECT_THAT(answer, testing::ElementsAre(Value::of_integer(1)));
}

INSTANTIATE_TEST_SUITE_P(Shapes, DeepQuery, testing::ValuesIn(deep_shapes), testing::PrintToStringParamName());

TEST(WideQuery, Runs) {
  const auto catalog = open_dialect_tables();
  for (const std::string& sql : {
           "SELECT id FROM t WHERE i = 0" + numbered(" OR (i = {0} AND r > 1)", 900),
           "SELECT id FROM t WHERE i IN (0" + numbered(", {0}", 20'000) + ")",
           "SELECT CASE i" + numbered(" WHEN {0} THEN {1}", 900) + " END FROM t",
           "SELECT sum(column1) FROM (VALUES (0)" + numbered(", ({0})", 5'000) + ")",
           "SELECT 0" + numbered(" UNION SELECT i + {0} FROM k", max_compound_arms - 1),
           "SELECT 0" + numbered(", i + {0}", max_result_columns - 1) + " FROM k",
           "SELECT t0.i FROM t AS t0" + numbered(" JOIN t AS t{0} ON t{0}.id = t{1}.id", max_join_tables - 1),
       }) {
    expect_same_as_sqlite(*catalog, sql, 1);
  }
}

TEST(WideQuery, IsRefusedPastEachLimit) {
  const auto catalog = open_dialect_tables();
  for (const std::string& sql : {
           "SELECT 1" + std::string(max_sql_bytes, ' '),
           "SELECT 0" + numbered(" UNION SELECT {0}", max_compound_arms),
           "SELECT 0" + numbered(", {0}", max_result_columns),
           "SELECT 1 FROM t" + numbered(", t AS t{0}", max_join_tables),
           // Each of these doubles in size at every level.
           "WITH w0 AS (SELECT 1)" + numbered(", w{0} AS (SELECT 1 FROM w{1}, w{1})", 40) + " SELECT * FROM w40",
           "SELECT i AS a0 FROM t WHERE " + numbered("(SELECT a{1} + a{1} AS a{0} WHERE ", 30) + "a30" +
               numbered(")", 30),
           "SELECT " + numbered("(", 60) + "i" + numbered(" BETWEEN id AND {0})", 60) + " FROM t",
       }) {
    EXPECT_TRUE(is_past_a_limit(sql, *catalog)) << sql.substr(0, 80);
  }
}

}  // namespace
}  // namespace reweave::engine
