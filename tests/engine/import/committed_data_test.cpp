#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <format>
#include <fstream>

#include "engine/data/error.h"
#include "engine/import/connection.h"
#include "engine/import/sqlite_catalog.h"

namespace reweave::engine {
namespace {

namespace fs = std::filesystem;

/// Every value, as SQL literals between spaces.
std::string answer_of(sqlite3* handle, const std::string& sql) {
  const SqliteConnection connection(handle, "test");
  std::string text;
  for (SqliteRows rows(connection, sql); rows.next();) {
    for (int i = 0; i < sqlite3_column_count(rows.handle()); ++i) text += to_sql(rows.datum(i)) + " ";
  }
  return text;
}

auto is_refused_for(const std::string& cause) { return testing::ThrowsMessage<Error>(testing::HasSubstr(cause)); }

class CommittedData : public testing::Test {
 protected:
  using Handle = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;

  CommittedData() {
    std::string pattern = testing::TempDir() + "reweave é?#%41 XXXXXX";
    folder_ = mkdtemp(pattern.data());
    fs::create_directories(folder_ / "real/inner");
    file_ = folder_ / "real/a&b=1.db";
  }

  ~CommittedData() override {
    fs::permissions(file_.parent_path(), fs::perms::owner_all);
    fs::remove_all(folder_);
  }

  /// SQLite as it comes, after `sql`.
  static Handle run_on(const fs::path& file, const std::string& sql) {
    sqlite3* handle = nullptr;
    sqlite3_open(file.c_str(), &handle);
    EXPECT_EQ(sqlite3_exec(handle, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK) << sqlite3_errmsg(handle);
    return {handle, sqlite3_close};
  }

  /// Leaves at `file_` what a crash would, after `sql`.
  void crash_after(const std::string& sql, const char* companion) const {
    const fs::path live = folder_ / "live.db";
    const Handle writer = run_on(live, sql);
    fs::copy_file(live, file_);
    fs::copy_file(live.string() + companion, file_.string() + companion);
  }

  /// `file_`, a link to it, a link to that link, and a way through a linked folder.
  std::vector<fs::path> ways_to_the_file() const {
    fs::create_symlink("real" / file_.filename(), folder_ / "link");
    fs::create_symlink(folder_ / "link", folder_ / "chain");
    fs::create_directory_symlink("real/inner", folder_ / "door");
    return {file_, folder_ / "link", folder_ / "chain", folder_ / "door/.." / file_.filename()};
  }

  /// As someone who may read the file's folder but not write it.
  std::string sum_as_a_guest(const fs::path& path) const {
    fs::permissions(folder_, fs::perms(0755));
    fs::permissions(file_.parent_path(), fs::perms(0555));
    constexpr uid_t nobody = 65534;
    const uid_t self = geteuid();
    if (self == 0) std::ignore = seteuid(nobody);
    std::string answer;
    try {
      answer = answer_of(SqliteCatalog::open(path)->connection(), "SELECT sum(a) FROM t");
    } catch (const Error& error) {
      answer = error.what();
    }
    std::ignore = seteuid(self);
    return answer;
  }

  void expect_as_in_sqlite(const std::string& script, const std::string& sql) const {
    fs::remove(file_);
    run_on(file_, script);
    const std::string expected = answer_of(run_on(file_, "").get(), sql);
    EXPECT_EQ(answer_of(SqliteCatalog::from_script(script)->connection(), sql), expected) << script;
  }

  fs::path folder_;
  fs::path file_;
};

TEST_F(CommittedData, IsNotReadFromUnderAHotJournalByAnyPath) {
  crash_after(
      "PRAGMA cache_size = 1; CREATE TABLE t(a, pad); WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200) "
      "INSERT INTO t SELECT 1, zeroblob(2000) FROM n; BEGIN; UPDATE t SET a = 2",
      "-journal");
  std::vector<fs::path> ways = ways_to_the_file();
  const int descriptor = open(file_.c_str(), O_RDONLY | O_CLOEXEC);
  ways.emplace_back(std::format("/dev/fd/{}", descriptor));
  for (const fs::path& way : ways) {
    EXPECT_THAT([&] { SqliteCatalog::open(way); }, is_refused_for("a write to it was interrupted")) << way;
  }
  close(descriptor);
  EXPECT_TRUE(fs::exists(file_.string() + "-journal"));
  const std::string rolled_back = answer_of(run_on(file_, "").get(), "SELECT sum(a) FROM t");
  EXPECT_EQ(rolled_back, "200 ");
  EXPECT_EQ(answer_of(SqliteCatalog::open(ways[2])->connection(), "SELECT sum(a) FROM t"), rolled_back);
}

TEST_F(CommittedData, InALogIsNeverPassedOver) {
  crash_after("CREATE TABLE t(a); INSERT INTO t VALUES (1); PRAGMA journal_mode = WAL; INSERT INTO t VALUES (2)",
              "-wal");
  const std::vector<fs::path> ways = ways_to_the_file();
  for (const fs::path& way : ways) EXPECT_THAT(sum_as_a_guest(way), testing::HasSubstr("-wal cannot be read")) << way;
  fs::permissions(file_.parent_path(), fs::perms(0755));
  for (const fs::path& way : ways) {
    EXPECT_EQ(answer_of(SqliteCatalog::open(way)->connection(), "SELECT sum(a) FROM t"), "3 ") << way;
  }
}

TEST_F(CommittedData, WithNoLogIsReadInAFolderThatCannotBeWritten) {
  run_on(file_, "PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES (7)");
  std::ofstream(folder_ / "link-wal") << "belongs to no database";
  for (const fs::path& way : ways_to_the_file()) EXPECT_EQ(sum_as_a_guest(way), "7 ") << way;
}

TEST_F(CommittedData, InAFileWithNoNameMustBeAScript) {
  const int descriptor = memfd_create("script", MFD_CLOEXEC);
  const std::string path = std::format("/proc/self/fd/{}", descriptor);
  std::ofstream(path) << "CREATE TABLE t AS SELECT 7 AS a";
  EXPECT_EQ(answer_of(SqliteCatalog::open(path)->connection(), "SELECT a FROM t"), "7 ");
  run_on(file_, "CREATE TABLE t(a)");
  std::ofstream(path) << std::ifstream(file_).rdbuf();
  EXPECT_THAT([&] { SqliteCatalog::open(path); }, is_refused_for("its journal cannot be found"));
  close(descriptor);
}

TEST_F(CommittedData, OfAScriptMayComeFromVirtualTables) {
  for (const char* module : {"fts3", "fts4", "fts5"}) {
    expect_as_in_sqlite(std::format("CREATE VIRTUAL TABLE f USING {}(w); INSERT INTO f VALUES ('a b'), ('b c'), ('d');"
                                    "CREATE TABLE t AS SELECT w FROM f WHERE f MATCH 'b'",
                                    module),
                        "SELECT * FROM t, f_content");
  }
  expect_as_in_sqlite(
      "PRAGMA page_size = 512; CREATE VIRTUAL TABLE r USING rtree(id, x0, x1); INSERT INTO r VALUES (1, 0, 2), (2, 5, "
      "6);"
      "CREATE TABLE t AS SELECT id FROM r WHERE x1 > 3",
      "SELECT * FROM t, r_node");
  expect_as_in_sqlite(
      "PRAGMA user_version = 4; CREATE TABLE u(a INT, b); "
      "CREATE TABLE t AS SELECT name, type, user_version FROM pragma_table_info('u'), pragma_user_version",
      "SELECT * FROM t");
}

TEST_F(CommittedData, OfAScriptMayBeADumpOfAVirtualTable) {
  expect_as_in_sqlite(
      "BEGIN; PRAGMA writable_schema = ON; INSERT INTO sqlite_schema VALUES "
      "('table', 'f', 'f', 0, 'CREATE VIRTUAL TABLE f USING fts3(w)');"
      "CREATE TABLE f_content(docid INTEGER PRIMARY KEY, c0w); INSERT INTO f_content VALUES (1, 'a');"
      "PRAGMA writable_schema = OFF; COMMIT",
      "SELECT w FROM f");
}

TEST_F(CommittedData, OfAScriptFollowsItsPragmasWhichEndWithIt) {
  const std::string tables = R"(
      CREATE TABLE u(a TEXT); INSERT INTO u VALUES ('a'), ('A'), ('é');
      CREATE TABLE t AS SELECT u.a, hex(a), a LIKE 'a' FROM u;
      CREATE TABLE parent(k PRIMARY KEY); CREATE TABLE child(k REFERENCES parent ON DELETE CASCADE);
      INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1); DELETE FROM parent;)";
  for (const char* pragma : {"case_sensitive_like = ON", "reverse_unordered_selects = ON", "encoding = 'UTF-16be'",
                             "encoding = 'UTF-16le'", "foreign_keys = ON", "count_changes = ON", "page_size = 65536",
                             "auto_vacuum = FULL", "journal_mode = OFF", "automatic_index = OFF"}) {
    expect_as_in_sqlite(std::format("PRAGMA {}; {} PRAGMA query_only = ON", pragma, tables),
                        "SELECT *, a LIKE 'A', hex(a), (SELECT count(*) FROM child), changes(), last_insert_rowid() "
                        "FROM t, pragma_query_only, pragma_foreign_keys, pragma_automatic_index, pragma_page_size");
  }
}

TEST_F(CommittedData, OfAScriptLeavesOutAnOpenTransaction) {
  for (const char* begin : {"BEGIN", "SAVEPOINT s"}) {
    expect_as_in_sqlite(std::format("CREATE TABLE t AS SELECT 1; {}; INSERT INTO t VALUES (2)", begin),
                        "SELECT * FROM t");
  }
}

TEST_F(CommittedData, OfAScriptHasTheRowidsThatVacuumGives) {
  expect_as_in_sqlite("CREATE TABLE t(a); INSERT INTO t(rowid, a) VALUES (5, 1), (9, 2); VACUUM",
                      "SELECT rowid FROM t");
}

TEST_F(CommittedData, OfAScriptKeepsTemporaryTablesInItsEncoding) {
  const std::string script = "PRAGMA encoding = 'UTF-16be'; CREATE TEMP TABLE t AS SELECT 'é' AS a";
  EXPECT_EQ(answer_of(SqliteCatalog::from_script(script)->connection(), "SELECT a, hex(a) FROM t"),
            answer_of(run_on(":memory:", script).get(), "SELECT a, hex(a) FROM t"));
}

TEST_F(CommittedData, OfAScriptIsTheSameWithCrlfLineEnds) {
  const auto text_of = [](const char* script) {
    return answer_of(SqliteCatalog::from_script(script)->connection(), "SELECT hex(a) FROM t");
  };
  EXPECT_EQ(text_of("CREATE TABLE t(a);\r\nINSERT INTO t VALUES ('x\r\ny');\r\n"), "'780A79' ");
  EXPECT_EQ(text_of("CREATE TABLE t(a);\nINSERT INTO t VALUES ('x\r\ny');\n"), "'780D0A79' ");
}

TEST_F(CommittedData, IsAllThatAScriptChanges) {
  const auto catalog = SqliteCatalog::from_script(std::format(
      "PRAGMA temp_store_directory = '{}'; PRAGMA Hard_Heap_Limit = 1000000000; PRAGMA soft_heap_limit = 1000000;"
      "PRAGMA temp_store = FILE; PRAGMA max_page_count = 4000000000; PRAGMA page_size = 65536;"
      "CREATE TABLE t AS SELECT * FROM pragma_temp_store, pragma_max_page_count",
      folder_.string()));
  EXPECT_EQ(sqlite3_temp_directory, nullptr);
  EXPECT_EQ(sqlite3_hard_heap_limit64(-1), 0);
  EXPECT_EQ(sqlite3_soft_heap_limit64(-1), 0);
  EXPECT_EQ(answer_of(catalog->connection(), "SELECT * FROM t"), "2 65536 ");
  for (const char* script : {"ATTACH '' AS other", "ATTACH '' || '' AS other", "VACUUM; ATTACH ':memory:' AS other"}) {
    EXPECT_THAT([&] { SqliteCatalog::from_script(script); }, is_refused_for("may not attach")) << script;
  }
}

}  // namespace
}  // namespace reweave::engine
