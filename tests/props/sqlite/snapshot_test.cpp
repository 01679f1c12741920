#include "props/sqlite/snapshot.h"

#include <gmock/gmock.h>

namespace reweave::props {
namespace {

const char* const awkward_schema = R"(
  CREATE TABLE "a ""b" ([x y] INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE NOT NULL UNIQUE, v);
  CREATE INDEX by_v ON "a ""b" (v DESC, name COLLATE BINARY);
  INSERT INTO "a ""b" VALUES (5, 'it''s', x'00ff'), (9, CAST(x'610062' AS TEXT), 9e999), (-1, '', 2.0);
  CREATE TABLE heap (a, b, PRIMARY KEY (a, b));
  INSERT INTO heap (rowid, a, b) VALUES (3, 1, NULL), (70, 0.1, 'é');
  CREATE TABLE clustered (k INTEGER, v, PRIMARY KEY (k DESC)) WITHOUT ROWID;
  INSERT INTO clustered VALUES (1, 2);
  CREATE TABLE not_a_rowid (k INTEGER PRIMARY KEY DESC);
  INSERT INTO not_a_rowid VALUES (NULL), (40);
  CREATE VIEW inner_view AS SELECT a FROM heap;
  CREATE VIEW outer_view AS SELECT * FROM inner_view;
)";

TEST(Snapshot, SurvivesBeingLoadedOrScripted) {
  const Database database = read_database(Connection::from_script(awkward_schema));
  ASSERT_EQ(count_rows(database), 8);
  EXPECT_EQ(read_database(Connection(database)), database);
  EXPECT_EQ(read_database(Connection::from_script(to_script(database))), database);
}

TEST(Snapshot, KeepsKeysCollationsAndRowids) {
  const Database database = read_database(Connection::from_script(awkward_schema));
  const Table& first = database.tables.at(0);
  EXPECT_TRUE(first.columns[0].integer_primary_key);
  EXPECT_EQ(first.columns[1].collation, "NOCASE");
  EXPECT_EQ(first.indexes.at(1), (Index{"by_v", {{"v", true}, {"name", false, "BINARY"}}}));
  EXPECT_THAT(database.tables.at(1).rowids, testing::ElementsAre(3, 70));
  EXPECT_FALSE(database.tables.at(3).columns[0].integer_primary_key);
}

TEST(Snapshot, AnswersAsItsOriginalDoes) {
  const Connection original = Connection::from_script(R"(
      PRAGMA encoding = 'UTF-16le';
      CREATE TABLE t(a "", _rowid_ TEXT COLLATE nocase); CREATE INDEX i ON t(a);
      INSERT INTO t(rowid, a, _rowid_) VALUES (4, 1, 'Ā'), (8, 2, 'z');
      CREATE VIEW v AS SELECT a FROM t;
      CREATE TEMP TABLE t(a ANY) STRICT; CREATE INDEX temp.i ON t(a DESC); INSERT INTO t VALUES ('1');
      CREATE TEMP VIEW w AS SELECT a FROM t)");
  for (const char* sql : {"SELECT rowid, hex(_rowid_), a = '1' FROM main.t ORDER BY _rowid_ COLLATE binary",
                          "SELECT a, a = 1 FROM t", "SELECT * FROM v, w ORDER BY 1"}) {
    EXPECT_EQ(Connection(read_database(original, sql)).query(sql), original.query(sql)) << sql;
  }
  EXPECT_EQ(count_rows(original, "SELECT a FROM t"), 1);
}

TEST(Snapshot, OfAQueryFollowsItsViews) {
  const Connection connection = Connection::from_script(awkward_schema);
  const Database database = read_database(connection, "SELECT * FROM OUTER_VIEW");
  ASSERT_EQ(database.tables.size(), 1);
  EXPECT_EQ(database.tables[0].name, "heap");
  EXPECT_EQ(database.views.size(), 2);
  EXPECT_EQ(count_rows(connection, "SELECT * FROM outer_view, [clustered]"), 3);
}

}  // namespace
}  // namespace reweave::props
