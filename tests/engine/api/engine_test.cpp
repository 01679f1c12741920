#include <gmock/gmock.h>
#include <reweave/engine.h>
#include <reweave/sim.h>

namespace reweave {
namespace {

using testing::ElementsAre;

constexpr std::string_view fruit =
    "CREATE TABLE fruit (name TEXT, price REAL); INSERT INTO fruit VALUES ('a name too long to lie inline', 1.5), "
    "('fig', NULL);";
const std::vector<std::string> in_parallel{"dop=2", "force_parallel=on", "page_rows=1"};

TEST(EngineInterface, GivesRowsThatOutliveTheirDatabase) {
  const std::optional<Rows> rows =
      Database::from_script(fruit)
          .prepare("SELECT name, price, 7, x'00', NULL FROM fruit WHERE price > 1", in_parallel)
          .run()
          .next();
  ASSERT_TRUE(rows);
  ASSERT_EQ(rows->size(), 1);
  EXPECT_TRUE(rows->at(0, 0) == Cell("a name too long to lie inline"));
  EXPECT_TRUE(rows->at(0, 1) == Cell(1.5));
  EXPECT_TRUE(rows->at(0, 2) == Cell(7));
  EXPECT_TRUE(rows->at(0, 3) == Cell(BlobView{{"\0", 1}}));
  EXPECT_TRUE(rows->at(0, 4) == Cell());
  EXPECT_THROW(rows->at(1, 0), std::out_of_range);
}

TEST(EngineInterface, RunsAStatementAgainAfterACancel) {
  const Statement statement = Database::from_script(fruit).prepare("SELECT count(*) AS n FROM fruit", in_parallel);
  EXPECT_THAT(statement.columns(), ElementsAre("n"));
  EXPECT_EQ(statement.reserved_threads(), 2);
  Cursor cancelled = statement.run();
  cancelled.cancel();
  EXPECT_THAT([&] { cancelled.next(); },
              testing::Throws<engine::Error>(testing::Property(&engine::Error::kind, engine::ErrorKind::cancelled)));
  EXPECT_TRUE(statement.run().next()->at(0, 0) == Cell(2));
}

TEST(EngineInterface, PointsAtTheCauseOfBadSql) {
  EXPECT_THAT([] { Database::from_script(fruit).prepare("SELECT nme FROM fruit"); },
              testing::Throws<engine::Error>(testing::Property(&engine::Error::sql_offset, testing::Optional(7))));
}

TEST(EngineInterface, WorksUnderTheScheduler) {
  const sim::Result result = sim::explore({.schedules = 50}, [] {
    Cursor cursor = Database::from_script(fruit).prepare("SELECT count(*) FROM fruit", in_parallel).run();
    sim::require(cursor.next()->at(0, 0) == Cell(2));
  });
  EXPECT_FALSE(result.failure) << result;
}

}  // namespace
}  // namespace reweave
