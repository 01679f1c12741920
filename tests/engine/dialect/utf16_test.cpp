// UTF-16 databases, whose rows are compared with SQLite's one for one.

#include <gmock/gmock.h>

#include <format>

#include "engine/api/compile.h"
#include "engine/data/error.h"
#include "engine/data/hash.h"
#include "engine/import/connection.h"
#include "engine/plan/plan_json.h"
#include "engine/run/execution.h"
#include "engine/sql/script.h"
#include "tests/engine/dialect/dialect.h"

namespace reweave::engine {
namespace {

constexpr std::string_view utf16_tables = R"(
  CREATE TABLE words(id INTEGER PRIMARY KEY, s TEXT, v, folded TEXT COLLATE NOCASE);
  CREATE INDEX words_by_text ON words(s);
  INSERT INTO words(s, v) VALUES ('a', x'3100'), ('Ā', x'0031'), ('z', x'61006200'), ('é', x'610062'), ('Ж', x''),
    ('中', '12'), ('Ａ', '1.5ı'), ('😀', 12), ('😁', 2.5), ('🌀', NULL), ('', 'aĀ'), (NULL, CAST('12' AS BLOB)),
    ('Ā ', CAST('2020-01-02' AS BLOB)), ('B', CAST('%Y' AS BLOB)), ('a long text, then Ā', CAST('a%' AS BLOB)),
    ('a long text, then b', CAST('😀' AS BLOB)), ('Ā', '12Ā'), ('2.5ı', x'3132'), ('ab', 'Ā'), ('aĀ', CAST('a' AS BLOB));
  UPDATE words SET folded = s;
  CREATE TABLE keyed(k TEXT PRIMARY KEY, n) WITHOUT ROWID;
  INSERT OR IGNORE INTO keyed SELECT s, id FROM words WHERE id % 5 <> 0;
)";

/// A row of SQL literals for each row.
using Lines = std::vector<std::string>;

class Utf16Database : public testing::TestWithParam<const char*> {
 protected:
  Lines sqlite_rows(const std::string& sql) const {
    const SqliteConnection connection(catalog_->connection(), "oracle");
    Lines lines;
    for (SqliteRows row(connection, sql); row.next();) {
      std::string& line = lines.emplace_back();
      for (int i = 0; i < sqlite3_column_count(row.handle()); ++i) line += to_sql(row.datum(i)) + " ";
    }
    return lines;
  }

  /// From a parallel plan drawn from `seed`, which is first saved and loaded again.
  Lines engine_rows(const std::string& sql, std::int64_t seed = 0) const {
    const Settings settings{.dop = 3, .page_rows = 2, .batch_rows = 4, .packet_rows = 2, .force_parallel = true};
    DrawnChooser chooser([draws = seed << 32](std::uint32_t end) mutable {
      return static_cast<std::uint32_t>(hash_integer(++draws) % end);
    });
    const std::string saved = plan_to_json(compile(sql, *catalog_, settings, chooser));
    const PreparedPlan prepared(load_plan(saved, *catalog_, settings), settings);
    Execution execution(prepared);
    Lines lines;
    while (const std::optional<Batch> batch = execution.next()) {
      for (std::uint32_t row = 0; row < batch->rows; ++row) {
        std::string& line = lines.emplace_back();
        for (const Vector& column : batch->columns) line += to_sql(column.at(row)) + " ";
      }
    }
    return lines;
  }

  std::unique_ptr<SqliteCatalog> catalog_ = SqliteCatalog::from_script(
      std::format("PRAGMA encoding = {}; {} CREATE TABLE broken AS SELECT CAST(x'd8d8' AS TEXT) AS s, x'dcdc' AS b",
                  GetParam(), utf16_tables));
};

TEST_P(Utf16Database, GivesTheRowsOfSqlite) {
  ASSERT_EQ(name_of(catalog_->encoding()), GetParam());
  const std::string script = read_dialect_file("utf16.sql");
  const std::vector<ScriptStatement> statements = split_statements(script);
  ASSERT_FALSE(statements.empty());
  for (const ScriptStatement& statement : statements) {
    const std::string sql(statement.sql);
    const Lines expected = sqlite_rows(sql);
    EXPECT_FALSE(expected.empty()) << sql;
    for (std::int64_t seed = 0; seed < 8; ++seed) {
      const Lines actual = engine_rows(sql, seed);
      EXPECT_EQ(actual, expected) << sql;
      if (actual != expected) break;
    }
  }
}

TEST_P(Utf16Database, RefusesTextThatUtf8CannotHold) {
  for (const char* sql : {"SELECT s FROM broken", "SELECT CAST(b AS TEXT) FROM broken", "SELECT x'ffff' || ''"}) {
    EXPECT_THAT([&] { engine_rows(sql); }, testing::ThrowsMessage<Error>(testing::HasSubstr("surrogate pair"))) << sql;
  }
  const std::string guarded = "SELECT hex(b), iif(length(b) > 2, CAST(b AS TEXT), 0) FROM broken";
  EXPECT_EQ(engine_rows(guarded), sqlite_rows(guarded));
}

TEST_P(Utf16Database, ReplacesANoncharacterInALiteralIfSqliteDoesAndElseRefusesIt) {
  const std::string sql = "SELECT hex('\uffff'), hex(\"\ufffe\")";
  if (sqlite_rows("SELECT hex('\uffff') = 'FFFF'") == Lines{"1 "}) {
    EXPECT_THROW(engine_rows(sql), Error);
  } else {
    EXPECT_EQ(engine_rows(sql), sqlite_rows(sql));
  }
}

INSTANTIATE_TEST_SUITE_P(Orders, Utf16Database, testing::Values("utf16le", "utf16be"),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace reweave::engine
