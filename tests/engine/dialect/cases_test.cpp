#include <gmock/gmock.h>

#include <filesystem>
#include <ranges>

#include "engine/sql/script.h"
#include "props/harness/harness.h"
#include "props/oracle/sqlite_doubts.h"
#include "tests/engine/dialect/dialect.h"

namespace reweave::engine {
namespace {

/// A case that some versions of SQLite get wrong names that bug in a comment. It must still match the serial plan.
bool is_sqlites_own_bug(const std::string& sql, const props::Inconclusive& doubt) {
  return doubt.question == props::Question::sqlite &&
         std::ranges::any_of(props::known_sqlite_bugs(), [&](const props::SqliteBug& bug) {
           return sql.contains(bug.shape) && doubt.reason.contains(bug.shape);
         });
}

}  // namespace

void expect_same_as_sqlite(SqliteCatalog& catalog, const std::string& sql, unsigned plans) {
  SCOPED_TRACE(sql.substr(0, 300));
  props::Subject subject(catalog, "", sql, {});
  props::HarnessOptions options{
      .plans = plans, .schedules = 2, .threads_percent = 0, .suit_settings = true, .shrink = false};
  options.faults = props::DrawnFaults{0};
  options.on_plan = [&](const props::Planned& planned) {
    std::vector<std::string> headings;
    for (const OutputColumn& column : planned.prepared.plan().root.columns) headings.push_back(column.name);
    EXPECT_EQ(headings, subject.oracle().columns());
  };
  try {
    props::Choices choices = props::Choices::from_seed(sql.size());
    const props::Report report = props::Harness(options).check(subject, choices, 1);
    if (report.finding)
      ADD_FAILURE() << std::ranges::to<std::string>(std::views::join_with(describe(*report.finding->failure), '\n'));
    if (report.inconclusive && !is_sqlites_own_bug(sql, *report.inconclusive))
      ADD_FAILURE() << describe(*report.inconclusive);
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

namespace {

std::vector<std::string> case_files() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator("tests/engine/dialect/cases")) {
    names.push_back(entry.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

class DialectCases : public testing::TestWithParam<std::string> {};

TEST_P(DialectCases, MeanWhatTheyMeanToSqlite) {
  const auto catalog = open_dialect_tables();
  const std::string script = read_dialect_file("cases/" + GetParam() + ".sql");
  const std::vector<ScriptStatement> statements = split_statements(script);
  ASSERT_FALSE(statements.empty());
  for (const ScriptStatement& statement : statements) expect_same_as_sqlite(*catalog, std::string(statement.sql), 6);
}

INSTANTIATE_TEST_SUITE_P(Files, DialectCases, testing::ValuesIn(case_files()),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace reweave::engine
