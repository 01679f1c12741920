#include <gmock/gmock.h>

#include <format>

#include "engine/api/compile.h"
#include "engine/data/error.h"
#include "engine/import/sqlite_catalog.h"
#include "engine/plan/plan_json.h"
#include "props/harness/plain_run.h"
#include "props/sqlite/connection.h"
#include "props/trace/rows.h"

namespace reweave::engine {
namespace {

using props::Row;
using testing::HasSubstr;
using testing::Not;

std::vector<Row> rows_of(Plan plan) {
  const PreparedPlan prepared(std::move(plan), {});
  Execution execution(prepared, {});
  std::vector<Row> rows;
  props::drain(execution, [&](const Batch& batch) { props::append_rows(batch, rows); });
  return rows;
}

/// Runs each query, and its plan as read back from JSON.
void expect_rows_of_sqlite(const std::string& script, std::initializer_list<const char*> queries) {
  const auto catalog = SqliteCatalog::from_script(script);
  const auto sqlite = props::Connection::from_script(script);
  for (const char* sql : queries) {
    const std::vector<Row> expected = sqlite.query(sql);
    const std::string saved = plan_to_json(compile(sql, *catalog, {}));
    EXPECT_THAT(rows_of(compile(sql, *catalog, {})), testing::UnorderedElementsAreArray(expected)) << sql;
    EXPECT_THAT(rows_of(load_plan(saved, *catalog, {})), testing::UnorderedElementsAreArray(expected)) << saved;
  }
}

const std::string twins = R"(
    CREATE TABLE t(a TEXT COLLATE nocase, b ANY); INSERT INTO t VALUES ('Main', '1'); CREATE INDEX i ON t(a);
    CREATE TABLE u(a); INSERT INTO u VALUES ('main table');
    CREATE VIEW v AS SELECT a FROM t;
    CREATE VIEW nested AS WITH w AS (SELECT a FROM t) SELECT w.a, (SELECT a FROM u) AS b, v.a AS c FROM w, v;
    CREATE TEMP TABLE t(b ANY, a TEXT, c INT) STRICT; INSERT INTO temp.t VALUES ('1', 'Temp', 3), (2, 'x', 4);
    CREATE UNIQUE INDEX temp.i ON t(c DESC);
    CREATE TEMP VIEW u(z) AS SELECT 'temp view';
    CREATE TEMP VIEW v AS SELECT t.a, m.a AS b FROM t, main.v AS m;)";

TEST(SchemaNames, ChooseBetweenTablesOfOneName) {
  expect_rows_of_sqlite(
      twins, {"SELECT * FROM t", "SELECT * FROM main.t", "SELECT * FROM TEMP.t", "SELECT * FROM \"Main\".u",
              "SELECT * FROM u", "SELECT * FROM main.t, temp.t", "SELECT t.* FROM main.t, t",
              "SELECT main.t.a, temp.t.a, main.t.rowid, temp.t.rowid FROM main.t, t",
              "SELECT main.t.a, temp.t.a FROM (SELECT 1), (main.t JOIN temp.t)",
              "SELECT (SELECT main.t.a FROM temp.t) FROM main.t", "SELECT main.x.a FROM main.t AS x",
              "SELECT 'temp view' IN main.u, 'temp view' IN temp.u", "SELECT a = 'MAIN', b = '1' FROM main.t",
              "SELECT a = 'TEMP', b = 1 FROM temp.t WHERE c = 3", "SELECT b FROM main.t WHERE a = 'main'",
              "WITH t AS (SELECT 5 AS a) SELECT t.a, m.a, e.a FROM t, main.t AS m, temp.t AS e"});
}

TEST(SchemaNames, AreMainThroughoutAViewOfMain) {
  expect_rows_of_sqlite(twins, {"SELECT * FROM main.v", "SELECT * FROM v", "SELECT main.nested.a, b, c FROM nested",
                                "WITH t AS (SELECT 5 AS a) SELECT * FROM main.v, t"});
}

TEST(SchemaNames, ChooseASchemaTable) {
  expect_rows_of_sqlite(twins, {"SELECT name, sql FROM sqlite_master", "SELECT name, sql FROM main.sqlite_schema",
                                "SELECT name, sql FROM temp.sqlite_master", "SELECT name FROM temp.sqlite_schema",
                                "SELECT name FROM sqlite_temp_master", "SELECT name FROM sqlite_temp_schema"});
  expect_rows_of_sqlite("CREATE TABLE t(a)", {"SELECT count(*) FROM sqlite_temp_master"});
}

TEST(SchemaNames, ThatMatchNothingAreErrorsAsInSqlite) {
  const auto catalog = SqliteCatalog::from_script(twins);
  const auto sqlite = props::Connection::from_script(twins);
  for (const char* sql : {"SELECT * FROM temp.nested", "SELECT main.t.a FROM t", "SELECT t.a FROM main.t, temp.t",
                          "SELECT main.x.a FROM (SELECT 1 AS a) AS x", "SELECT * FROM main.sqlite_temp_master",
                          "WITH t AS (SELECT 1 AS a) SELECT main.t.a FROM t"}) {
    try {
      sqlite.query(sql);
      ADD_FAILURE() << sql;
    } catch (const props::SqliteError& error) {
      EXPECT_THAT([&] { compile(sql, *catalog, {}); }, testing::ThrowsMessage<Error>(HasSubstr(error.what())));
    }
  }
}

TEST(SchemaNames, AreInAPlanOnlyWhereTheBareNameWouldMislead) {
  const auto catalog = SqliteCatalog::from_script(twins);
  EXPECT_THAT(plan_to_json(compile("SELECT a FROM temp.t", *catalog, {})), Not(HasSubstr("schema")));
  EXPECT_THAT(plan_to_json(compile("SELECT a FROM main.t", *catalog, {})), HasSubstr("schema"));
}

TEST(SchemaNames, ChooseTheTableToPartition) {
  const auto catalog = SqliteCatalog::from_script(twins);
  catalog->set_layout({.partitions = {"main.t.a:m", "t.c:1,4"}});
  EXPECT_EQ(catalog->find_table("t", SchemaName::main)->partitioning()->boundaries.size(), 1U);
  EXPECT_EQ(catalog->find_table("t", SchemaName::temp)->partitioning()->boundaries.size(), 2U);
}

TEST(ImportedColumns, HaveTheAffinityOfTheirDeclaredType) {
  for (const char* type : {"", "\"\"", "'text'", "[INT]", "FLOATING POINT", "STRING", "CHARINT", "BLOB TEXT",
                           "REAL BLOB", "DOUBLE PRECISION", "DECIMAL(10, 5)", "BOOLEAN", "ANY", "NVARCHAR(3)"}) {
    SCOPED_TRACE(type);
    expect_rows_of_sqlite(
        std::format("CREATE TABLE t(x, a {0}, g {0} GENERATED ALWAYS AS (x));"
                    "INSERT INTO t VALUES (1, 1), ('1', '1'), (1.0, 1.0), ('x', 'x'), (x'31', x'31');"
                    "ALTER TABLE t ADD COLUMN d {0} DEFAULT 1; ALTER TABLE t ADD COLUMN e {0} DEFAULT '1.0'",
                    type),
        {"SELECT a, a = 1, a = '1', a < '2', g, g = 1, g = '1', d, d = '1', e, e = 1 FROM t"});
  }
}

TEST(ImportedColumns, KeepEveryByte) {
  expect_rows_of_sqlite(
      "CREATE TABLE t(a TEXT UNIQUE, b); INSERT INTO t VALUES (CAST(x'610062' AS TEXT), x'00'), ('a', x''), "
      "(CAST(x'ff' AS TEXT), ''), ('', zeroblob(3)), (NULL, -0.0), (NULL, 9e999), ('z', -9223372036854775808)",
      {"SELECT * FROM t", "SELECT b FROM t WHERE a = 'a'", "SELECT DISTINCT a FROM t"});
}

TEST(ImportedKeys, PromiseNoMoreThanSqliteEnforces) {
  expect_rows_of_sqlite(
      R"(CREATE TABLE down(id INTEGER PRIMARY KEY DESC); INSERT INTO down VALUES (9), (NULL), (NULL), ('x');
         CREATE TABLE alias(id INTEGER, rowid, PRIMARY KEY (id DESC)); INSERT INTO alias VALUES (9, 1), (-3, 1);
         CREATE TABLE cased(a TEXT NOT NULL COLLATE nocase, UNIQUE (a COLLATE binary));
         INSERT INTO cased VALUES ('a'), ('A');
         CREATE TABLE part(a NOT NULL, b); CREATE UNIQUE INDEX some ON part(a) WHERE b;
         INSERT INTO part VALUES (1, 0), (1, 0), (1, 1);
         CREATE TABLE keyed(v, a COLLATE nocase, b, PRIMARY KEY (b DESC, a COLLATE binary, b)) WITHOUT ROWID;
         INSERT INTO keyed VALUES (1, 'a', 1), (2, 'B', 1), (3, 'A', 1), (4, 'a', 2))",
      {"SELECT rowid, id FROM down", "SELECT DISTINCT id FROM down", "SELECT rowid, oid, id FROM alias",
       "SELECT DISTINCT rowid FROM alias", "SELECT count(*) FROM cased GROUP BY a", "SELECT DISTINCT a FROM part",
       "SELECT count(*) FROM keyed GROUP BY b, a", "SELECT v FROM keyed WHERE b = 1 AND a = 'a'",
       "SELECT v FROM keyed ORDER BY b DESC, a DESC LIMIT 2"});
}

TEST(ImportedRows, LieInOrderWhicheverWaySqliteScans) {
  const auto sqlite = props::Connection::from_script(
      "CREATE TABLE t(a); INSERT INTO t VALUES (1), (2), (3); PRAGMA reverse_unordered_selects = ON");
  const char* sql = "SELECT a FROM t WHERE rowid >= 2 ORDER BY rowid LIMIT 1";
  EXPECT_EQ(rows_of(compile(sql, *SqliteCatalog::over(sqlite.handle()), {})), sqlite.query(sql));
}

TEST(BuiltInVirtualTables, AreRefusedByName) {
  EXPECT_THAT([] { compile("SELECT * FROM pragma_table_list", *SqliteCatalog::from_script(""), {}); },
              testing::ThrowsMessage<Error>(HasSubstr("pragma_table_list is a virtual table")));
}

}  // namespace
}  // namespace reweave::engine
