#include <gmock/gmock.h>

#include "engine/data/error.h"
#include "engine/sql/bind.h"
#include "engine/sql/script.h"
#include "props/sqlite/connection.h"
#include "tests/engine/dialect/dialect.h"

namespace reweave::engine {
namespace {

struct ExpectedRefusal {
  std::string kind;
  std::string place;
  std::string cause;
};

/// From the comment `-- kind | place | cause` on the line before `offset`.
ExpectedRefusal refusal_before(const std::string& script, std::size_t offset) {
  const std::size_t kind = script.rfind("-- ", offset) + 3;
  const std::size_t place = script.find(" | ", kind) + 3;
  const std::size_t cause = script.find(" | ", place) + 3;
  return {script.substr(kind, place - 3 - kind), script.substr(place, cause - 3 - place),
          script.substr(cause, offset - 1 - cause)};
}

bool sqlite_runs(const SqliteCatalog& catalog, std::string_view sql) {
  try {
    props::Statement statement = props::Connection::borrow(catalog.connection()).prepare(sql);
    if (statement.is_query()) statement.run();
    return true;
  } catch (const props::SqliteError&) {
    return false;
  }
}

TEST(Refusals, GiveTheKindThePlaceAndTheCause) {
  const auto catalog = open_dialect_tables();
  const std::string script = read_dialect_file("refusals.sql");
  const std::vector<ScriptStatement> statements = split_statements(script);
  ASSERT_FALSE(statements.empty());
  for (const auto& [sql, offset] : statements) {
    SCOPED_TRACE(sql);
    const ExpectedRefusal expected = refusal_before(script, offset);
    EXPECT_EQ(sqlite_runs(*catalog, sql), expected.kind == "unsupported");
    try {
      bind_sql(sql, *catalog);
      ADD_FAILURE() << "it was accepted";
    } catch (const Error& error) {
      EXPECT_EQ(name_of(error.kind()), expected.kind);
      EXPECT_THAT(std::string(sql.substr(error.sql_offset().value())), testing::StartsWith(expected.place));
      EXPECT_THAT(error.what(), testing::HasSubstr(expected.cause));
    }
  }
}

}  // namespace
}  // namespace reweave::engine
