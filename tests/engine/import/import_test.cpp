#include <gmock/gmock.h>
#include <sqlite3.h>

#include <cstdlib>
#include <fstream>

#include "engine/data/error.h"
#include "engine/import/sqlite_catalog.h"
#include "engine/storage/access_path.h"

namespace reweave::engine {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// As SQL literals between spaces, in storage order.
std::string column_text(Catalog& catalog, std::string_view table_name, std::string_view column_name) {
  const auto table = catalog.find_table(table_name);
  const ColumnIndex column = table->schema().find_column(column_name).value();
  table->prepare({}, {&column, 1});
  const Vector values = table->path({}).column(column).read({0, table->rows()});
  std::string text;
  for (std::uint32_t row = 0; row < values.size(); ++row) text += (row == 0 ? "" : " ") + to_sql(values.at(row));
  return text;
}

auto fails_with(const std::string& cause) { return ThrowsMessage<Error>(HasSubstr(cause)); }

TEST(Import, TypesAColumnByItsValues) {
  const auto catalog = SqliteCatalog::from_script(R"(
      CREATE TABLE [a "b"]("x`y" NUMERIC, r REAL NOT NULL, t VARCHAR(9) COLLATE NoCase, b, g AS (r * 2));
      INSERT INTO [a "b"] VALUES (1, 1, 1, x''), (1.5, 2, NULL, 'z'))");
  const auto table = catalog->find_table("A \"B\"");
  EXPECT_THAT((std::vector{table->type(0), table->type(1), table->type(2), table->type(3)}),
              ElementsAre(Type::mixed, Type::real, Type::text, Type::mixed));
  EXPECT_TRUE(table->schema().columns[1].not_null);
  EXPECT_EQ(table->schema().columns[2].collation, Collation::nocase);
  EXPECT_EQ(column_text(*catalog, "a \"b\"", "X`Y"), "1 1.5");
  EXPECT_EQ(column_text(*catalog, "a \"b\"", "b"), "x'' 'z'");
  EXPECT_EQ(column_text(*catalog, "a \"b\"", "g"), "2.0 4.0");
}

TEST(Import, GivesAnyNoAffinityInAStrictTable) {
  const auto catalog = SqliteCatalog::from_script("CREATE TABLE s(a ANY) STRICT; CREATE TABLE t(a ANY)");
  EXPECT_EQ(catalog->find_table("s")->schema().columns[0].affinity, Affinity::blob);
  EXPECT_EQ(catalog->find_table("t")->schema().columns[0].affinity, Affinity::numeric);
}

TEST(Import, FindsTheRowidAndTheOrderOfStorage) {
  const auto catalog = SqliteCatalog::from_script(R"(
      CREATE TABLE alias(v, id INTEGER PRIMARY KEY, pad TEXT); CREATE INDEX covering ON alias(v);
      INSERT INTO alias VALUES (1, 9, ''), (2, 3, '');
      CREATE TABLE no_alias(id INTEGER PRIMARY KEY DESC); INSERT INTO no_alias VALUES (9), (3);
      CREATE TABLE taken(rowid, oid, _rowid_); INSERT INTO taken VALUES (7, 8, 9);
      CREATE TABLE clustered(v, k TEXT COLLATE nocase, PRIMARY KEY (k DESC)) WITHOUT ROWID;
      CREATE INDEX by_v ON clustered(v); INSERT INTO clustered VALUES (1, 'a'), (2, 'B'))");
  EXPECT_EQ(catalog->find_table("alias")->schema().find_column("oid"), 1U);
  EXPECT_EQ(column_text(*catalog, "alias", "v"), "2 1");
  EXPECT_EQ(column_text(*catalog, "no_alias", "rowid"), "1 2");
  EXPECT_EQ(column_text(*catalog, "taken", "rowid"), "7");
  EXPECT_EQ(column_text(*catalog, "taken", unnameable_rowid), "1");
  const TableSchema& clustered = catalog->find_table("clustered")->schema();
  EXPECT_EQ(clustered.find_column("rowid"), std::nullopt);
  EXPECT_THAT(clustered.storage_order, ElementsAre(SortKey{1, true, false, Collation::nocase}));
  EXPECT_EQ(column_text(*catalog, "clustered", "v"), "2 1");
}

TEST(Import, KeepsOnlyIndexesOnPlainColumnsOfEveryRow) {
  const auto catalog = SqliteCatalog::from_script(R"(
      CREATE TABLE t(a, b); CREATE UNIQUE INDEX partial ON t(a) WHERE b; CREATE INDEX computed ON t(a, b + 1);
      CREATE UNIQUE INDEX plain ON t(b DESC, a COLLATE rtrim))");
  const std::vector<IndexSchema>& indexes = catalog->find_table("t")->schema().indexes;
  ASSERT_EQ(indexes.size(), 1U);
  EXPECT_TRUE(indexes[0].unique);
  EXPECT_THAT(indexes[0].keys, ElementsAre(SortKey{1, true, false}, SortKey{0, false, true, Collation::rtrim}));
}

TEST(Import, FindsTheSelectAndColumnsOfAView) {
  const auto catalog = SqliteCatalog::from_script(R"(
      CREATE TABLE t(a); CREATE VIEW "as" /* as */ ([x as], basic) AS SELECT a AS b, 1 FROM t;
      CREATE TEMP VIEW t AS VALUES (1))");
  EXPECT_EQ(catalog->find_view("AS")->sql, "SELECT a AS b, 1 FROM t");
  EXPECT_THAT(catalog->find_view("as")->columns, ElementsAre("x as", "basic"));
  EXPECT_EQ(catalog->find_view("t")->sql, "VALUES (1)");
  EXPECT_EQ(catalog->find_table("t"), nullptr);
}

TEST(Import, RefusesAVirtualTableButNotItsNeighbours) {
  const auto catalog = SqliteCatalog::from_script(
      "CREATE VIRTUAL TABLE words USING fts5(w); CREATE TABLE t(a); INSERT INTO t VALUES (1)");
  EXPECT_THAT([&] { catalog->find_table("words"); }, fails_with("words is a virtual table"));
  EXPECT_EQ(column_text(*catalog, "t", "a"), "1");
}

TEST(Import, FollowsAConnectionOnceInvalidated) {
  const auto owner = SqliteCatalog::from_script("CREATE TABLE t(a)");
  const auto catalog = SqliteCatalog::over(owner->connection());
  EXPECT_EQ(catalog->find_table("t")->rows(), 0U);
  sqlite3_exec(owner->connection(), "INSERT INTO t VALUES (4); CREATE TABLE u(b)", nullptr, nullptr, nullptr);
  catalog->invalidate();
  EXPECT_EQ(column_text(*catalog, "t", "a"), "4");
  EXPECT_THAT(catalog->names(), ElementsAre("t", "u"));
}

TEST(Script, IsReadHoweverItWasSaved) {
  const std::string plain = "CREATE TABLE t(a); INSERT INTO t VALUES (1)";
  std::string utf16 = "\xff\xfe";
  for (const char byte : plain) utf16 += {byte, '\0'};
  for (const std::string& script :
       {utf16, "\xef\xbb\xbf" + plain, "-- one\r\n/* two */\r\n" + plain + ";\r\n-- end", "-- one\r" + plain + ";\r",
        "PRAGMA foreign_keys=OFF;\nPRAGMA journal_mode=WAL;\nBEGIN TRANSACTION;\n" + plain +
            ";;\nCOMMIT;\nVACUUM;\nvacuum main ;\nVACUUM\n",
        plain + "; WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT * FROM endless"}) {
    EXPECT_EQ(column_text(*SqliteCatalog::from_script(script), "t", "a"), "1") << script;
  }
}

TEST(Script, KeepsALineEndWithinAString) {
  const auto catalog = SqliteCatalog::from_script("-- it's\rCREATE TABLE t(a);\rINSERT INTO t VALUES ('x\ry');\r");
  EXPECT_EQ(column_text(*catalog, "t", "a"), "'x\ry'");
}

TEST(Script, GivesTheLineOfAFault) {
  const std::pair<std::string, std::string> faults[] = {
      {"CREATE TABLE t(a);\n\nINSERT INTO t\nVALUE (1);", "d.sql: line 4: near \"VALUE\": syntax error"},
      {"CREATE TABLE t(a UNIQUE);\n-- twice\nINSERT INTO t VALUES (1), (1)", "d.sql: line 3: UNIQUE constraint"},
      {"\n.mode csv\n", "d.sql: line 2: a command of the sqlite3 shell"},
      {"\x1f\x8b\x08\0"s, "d.sql: neither a SQLite database nor a SQL script"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { SqliteCatalog::from_script(fault.first, "d.sql"); }, fails_with(fault.second));
  }
}

class DatabaseFile : public testing::Test {
 protected:
  DatabaseFile() {
    std::string pattern = testing::TempDir() + "reweave é?#% XXXXXX";
    folder_ = mkdtemp(pattern.data());
    path_ = folder_ / "my data.db";
  }

  ~DatabaseFile() override {
    sqlite3_close(writer_);
    fs::remove_all(folder_);
  }

  /// Through a connection that stays open, as another program's would.
  void write(const char* sql) {
    if (writer_ == nullptr) sqlite3_open(path_.c_str(), &writer_);
    ASSERT_EQ(sqlite3_exec(writer_, sql, nullptr, nullptr, nullptr), SQLITE_OK) << sqlite3_errmsg(writer_);
  }

  fs::path folder_;
  fs::path path_;
  sqlite3* writer_ = nullptr;
};

TEST_F(DatabaseFile, IsNeverCreatedOrWritten) {
  EXPECT_THAT([&] { SqliteCatalog::open(path_); }, fails_with("my data.db: No such file"));
  EXPECT_THAT([&] { SqliteCatalog::open(folder_); }, fails_with("Is a directory"));
  EXPECT_TRUE(fs::is_empty(folder_));
  write("CREATE TABLE t(a)");
  EXPECT_EQ(sqlite3_exec(SqliteCatalog::open(path_)->connection(), "DROP TABLE t", nullptr, nullptr, nullptr),
            SQLITE_READONLY);
}

TEST_F(DatabaseFile, IsOneSnapshotWhileAnotherProgramWrites) {
  write("PRAGMA journal_mode = WAL; CREATE TABLE t(a, b); INSERT INTO t VALUES (1, 2)");
  const auto catalog = SqliteCatalog::open(path_);
  write("UPDATE t SET a = 5");
  EXPECT_EQ(column_text(*catalog, "t", "a"), "1");
  write("INSERT INTO t VALUES (3, 4)");
  EXPECT_EQ(column_text(*catalog, "t", "b"), "2");
  EXPECT_EQ(column_text(*SqliteCatalog::open(path_), "t", "a"), "5 3");
}

TEST_F(DatabaseFile, InUtf16IsReadAsUtf8) {
  write("PRAGMA encoding = 'UTF-16le'; CREATE TABLE t(latin, wider); INSERT INTO t VALUES ('é', 'a'), ('z', 'Ā')");
  const auto catalog = SqliteCatalog::open(path_);
  EXPECT_EQ(column_text(*catalog, "t", "latin"), "'é' 'z'");
  EXPECT_EQ(column_text(*catalog, "t", "wider"), "'a' 'Ā'");
  EXPECT_EQ(catalog->encoding(), Encoding::utf16le);
}

TEST_F(DatabaseFile, ThatIsCutShortIsNamed) {
  write("CREATE TABLE t(a); INSERT INTO t VALUES (zeroblob(50000))");
  fs::resize_file(path_, 10000);
  EXPECT_THAT([&] { column_text(*SqliteCatalog::open(path_), "t", "a"); },
              fails_with("my data.db: database disk image is malformed"));
}

TEST_F(DatabaseFile, MayBeAScriptWhateverItsName) {
  std::ofstream(path_) << "CREATE TABLE t AS SELECT 7 AS a";
  EXPECT_EQ(column_text(*SqliteCatalog::open(path_), "t", "a"), "7");
}

TEST_F(DatabaseFile, CannotBeMadeByAScript) {
  const std::string file = "'" + path_.string() + "'";
  for (const std::string& script : {"ATTACH " + file + " AS other; CREATE TABLE other.t(a)", "VACUUM INTO " + file}) {
    EXPECT_THAT([&] { SqliteCatalog::from_script(script); }, fails_with("may not attach or write files"));
  }
  EXPECT_THAT([&] { SqliteCatalog::from_script("CREATE TABLE t AS SELECT load_extension(" + file + ")"); },
              fails_with("not authorized"));
  EXPECT_TRUE(fs::is_empty(folder_));
}

}  // namespace
}  // namespace reweave::engine
