// Queries of every open kind, on drawn rows, with plans that are right and plans that are wrong in one place.

#include <format>

#include "engine/plan/plan_json.h"
#include "props/harness/trial.h"
#include "props/trace/narrate.h"
#include "tests/props/harness/support.h"

namespace reweave::props {
namespace {

/// A query, and one with the same columns that is wrong for it only in the row or group of `id` {0}.
struct OpenQuery {
  std::string_view name;
  std::string_view sql;
  std::string_view wrong_in_open_column;
  std::string_view wrong_in_fixed_column;

  friend void PrintTo(const OpenQuery& query, std::ostream* out) { *out << query.name; }
};

constexpr OpenQuery open_queries[] = {
    {"Concatenation", "SELECT g, count(*), group_concat(v) FROM t GROUP BY g",
     "SELECT g, count(*), group_concat(iif(id = {0}, 'v0', v)) FROM t GROUP BY g",
     "SELECT g, count(nullif(id, {0})), group_concat(v) FROM t GROUP BY g"},
    {"BareColumn", "SELECT g, count(*), v FROM t GROUP BY g",
     "SELECT g, count(*), iif(sum(id = {0}), (SELECT min(v) FROM t AS o WHERE o.g <> t.g), v) FROM t GROUP BY g",
     "SELECT g, count(nullif(id, {0})), v FROM t GROUP BY g"},
    {"BareColumnOfMax", "SELECT g, max(k), v FROM t GROUP BY g",
     "SELECT g, max(k), iif(sum(id = {0}), 'v0', v) FROM t GROUP BY g",
     "SELECT g, max(k) + sum(id = {0}), v FROM t GROUP BY g"},
    {"TiedRowNumber", "SELECT id, row_number() OVER (PARTITION BY g ORDER BY k) FROM t",
     "SELECT id, row_number() OVER (PARTITION BY g ORDER BY k) + (id = {0}) FROM t",
     "SELECT nullif(id, {0}), row_number() OVER (PARTITION BY g ORDER BY k) FROM t"},
    {"ScalarSubquery", "SELECT id, (SELECT v FROM t AS o WHERE o.g = t.g) FROM t",
     "SELECT id, (SELECT v FROM t AS o WHERE (o.g = t.g) <> (t.id = {0})) FROM t",
     "SELECT nullif(id, {0}), (SELECT v FROM t AS o WHERE o.g = t.g) FROM t"},
    {"InnerLimit", "SELECT t.id, few.v FROM t, (SELECT v FROM t WHERE g = 0 LIMIT 1) AS few",
     "SELECT t.id, iif(t.id = {0}, 'v0', few.v) FROM t, (SELECT v FROM t WHERE g = 0 LIMIT 1) AS few",
     "SELECT t.id, few.v FROM t, (SELECT v FROM t WHERE g = 0 LIMIT 1) AS few WHERE t.id <> {0}"},
    {"OuterLimit", "SELECT k, id FROM t ORDER BY k LIMIT 30",
     "SELECT k, id FROM (SELECT k, id FROM t ORDER BY k LIMIT 29) UNION ALL SELECT 0, -{0} ORDER BY k",
     "SELECT k, id FROM (SELECT k, id FROM t ORDER BY k LIMIT 29) UNION ALL SELECT 9, {0} ORDER BY k"},
    {"Spelling", "SELECT word, count(*) FROM t GROUP BY word",
     "SELECT iif(sum(id = {0}), word || ' ', word), count(*) FROM t GROUP BY word",
     "SELECT word, count(nullif(id, {0})) FROM t GROUP BY word"},
    {"RealSum", "SELECT g, sum(x) FROM t GROUP BY g", "SELECT g, sum(x + (id = {0}) * 1e-7) FROM t GROUP BY g",
     "SELECT g + 9 * sum(id = {0}), sum(x) FROM t GROUP BY g"},
};

constexpr std::int64_t table_rows = 60;

Case drawn_case(std::string_view sql, Choices& choices) {
  Table table{.name = "t",
              .columns = {{.name = "id", .type = "INTEGER", .integer_primary_key = true},
                          {"g", "INTEGER"},
                          {"k", "INTEGER"},
                          {"v", "TEXT"},
                          {"word", "TEXT", "NOCASE"},
                          {"x", "REAL"}}};
  const auto below = [&](std::size_t bound) { return static_cast<std::int64_t>(choices.below(bound)); };
  for (std::int64_t id = 1; id <= table_rows; ++id) {
    table.rows.push_back({id, below(4), below(3), std::format("v{}", id), choices.pick({"a", "A", "b", "B"}),
                          static_cast<double>(below(1000)) / 7});
  }
  return {{.tables = {table}},
          std::string(sql),
          {"dop=3", "force_parallel=on", "page_rows=4", "batch_rows=3", "packet_rows=2"}};
}

class OpenKind : public testing::TestWithParam<OpenQuery> {};

TEST_P(OpenKind, PassesItsOwnPlans) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Choices choices = Choices::from_seed(seed);
    const Report report = check_case(drawn_case(GetParam().sql, choices), {.plans = 4, .schedules = 8}, seed);
    EXPECT_EQ(report.verdict, Verdict::pass)
        << (report.finding ? testing::PrintToString(describe_failure(*report.finding))
                           : describe(report.inconclusive.value_or(Inconclusive{})));
  }
}

TEST_P(OpenKind, BlamesAPlanThatIsWrongInOnePlace) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    for (const std::string_view pattern : {GetParam().wrong_in_open_column, GetParam().wrong_in_fixed_column}) {
      Choices choices = Choices::from_seed(seed);
      const Case right = drawn_case(GetParam().sql, choices);
      const std::size_t id = 1 + choices.below(table_rows);
      Subject wrong({right.database, std::vformat(pattern, std::make_format_args(id)), right.settings});
      Recipe recipe;
      const std::string plan = plan_to_json(wrong.draw_plan(wrong.settings(), choices, recipe).prepared.plan());

      const Report report = check_case(right, {.schedules = 1, .plan = plan, .shrink = false}, seed);
      ASSERT_EQ(report.verdict, Verdict::fail) << wrong.sql();
      EXPECT_EQ(report.finding->failure->blame, Blame::plan) << wrong.sql();
    }
  }
}

TEST_P(OpenKind, BlamesThreadsIfEachReadsEveryPage) {
  Choices choices = Choices::from_seed(1);
  Subject subject(drawn_case(GetParam().sql, choices));
  engine::Plan plan = subject.plan(subject.settings()).prepared.plan();
  [](this const auto& unshare, engine::PlanNode& node) -> void {
    if (auto* scan = std::get_if<engine::Scan>(&node.operation)) scan->parallel = false;
    for (engine::PlanNode& input : node.inputs) unshare(input);
  }(plan.root);
  const Planned repeating{{std::move(plan), subject.settings()}, {}};
  Trial trial(subject, repeating);
  const Trace trace = trial.trace(trial.simulate(*sim::make_strategy("random", 1)));
  // The maximum of a row read three times is still right.
  EXPECT_EQ(trace.failure.and_then([](const Failure& failure) { return failure.blame; }),
            GetParam().name == "BareColumnOfMax" ? std::nullopt : std::optional(Blame::threads));
}

TEST_P(OpenKind, BlamesTheDialectIfSqliteAloneDiffers) {
  Choices choices = Choices::from_seed(1);
  const Case drawn = drawn_case(GetParam().sql, choices);
  const Connection connection(drawn.database);
  const auto catalog = engine::SqliteCatalog::over(connection.handle());
  Subject subject(*catalog, "", drawn.sql, drawn.settings);
  const Planned planned = subject.plan(subject.settings());
  // The engine has read its columns, and so does not see this.
  connection.query("UPDATE t SET g = 9, k = -1, v = 'new', word = 'new' WHERE id = 1");
  connection.query("UPDATE t SET v = 'new' WHERE g = 0");
  Trial trial(subject, planned);
  const Trace trace = trial.trace(trial.simulate(*sim::make_strategy("random", 1)));
  EXPECT_EQ(trace.failure.value().blame, Blame::dialect);
}

INSTANTIATE_TEST_SUITE_P(Verdicts, OpenKind, testing::ValuesIn(open_queries),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace reweave::props
