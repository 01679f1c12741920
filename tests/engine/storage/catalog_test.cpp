#include <gmock/gmock.h>

#include "engine/data/error.h"
#include "engine/storage/memory_catalog.h"

namespace reweave::engine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class CatalogTest : public testing::Test {
 protected:
  CatalogTest() {
    const auto counted = [this](std::uint32_t row) {
      ++values_made_;
      return row;
    };
    catalog_.add(TableBuilder("Sales", 5000).integers("n", counted).texts("day", [](std::uint32_t) { return "x"; }));
  }

  MemoryCatalog catalog_;
  std::int64_t values_made_ = 0;
};

TEST_F(CatalogTest, LoadsAColumnOnceWhateverTheLayout) {
  const auto table = catalog_.find_table("SALES");
  EXPECT_EQ(table->type(1), Type::text);
  EXPECT_EQ(values_made_, 0);
  EXPECT_EQ(table->type(0), Type::integer);
  catalog_.set_layout({.page_rows = 7});
  const auto repaged = catalog_.find_table("sales");
  repaged->prepare({}, std::vector<ColumnIndex>{0});
  EXPECT_EQ(values_made_, 5000);
  EXPECT_EQ(repaged->page_rows(), 7U);
  EXPECT_NE(table->page_rows(), 7U);
  EXPECT_EQ(catalog_.find_table("other"), nullptr);
}

TEST_F(CatalogTest, TimesLoadingAlone) {
  catalog_.load_timer().set_clock([this] { return std::chrono::nanoseconds(values_made_); });
  const auto table = catalog_.find_table("sales");
  values_made_ += 99;
  table->prepare({}, std::vector<ColumnIndex>{0});
  EXPECT_EQ(catalog_.load_timer().total().count(), 5000);
}

TEST_F(CatalogTest, SamplesTheSameScatteredRowsOfEachColumn) {
  const auto table = catalog_.find_table("sales");
  const Vector& numbers = table->sample(0);
  const Vector& rowids = table->sample(*table->schema().rowid);
  ASSERT_EQ(numbers.size(), 1024U);
  EXPECT_GT(numbers.at(1023).integer(), 4990);
  for (std::uint32_t i = 0; i < numbers.size(); ++i) ASSERT_EQ(numbers.at(i).integer() + 1, rowids.at(i).integer());
}

TEST_F(CatalogTest, ReadsBoundariesByTheColumnsAffinity) {
  catalog_.set_layout({.partitions = {"sales.N: -1, 2.5,10"}});
  const Partitioning by_number = *catalog_.find_table("sales")->partitioning();
  EXPECT_THAT(by_number.boundaries, ElementsAre(Value::of_integer(-1), Value::of_real(2.5), Value::of_integer(10)));
  EXPECT_EQ(by_number.partition_of(Datum{}), 0U);
  EXPECT_EQ(by_number.partition_of(Datum::of_integer(9)), 2U);
  EXPECT_EQ(by_number.partition_of(Datum::of_integer(10)), 3U);
  catalog_.set_layout({.partitions = {"sales.day:2020,'it''s, 1:2'"}});
  EXPECT_THAT(catalog_.find_table("sales")->partitioning()->boundaries,
              ElementsAre(Value::of_text("2020"), Value::of_text("it's, 1:2")));
}

TEST_F(CatalogTest, NamesWhatIsWrongWithAPartitionSetting) {
  const std::pair<const char*, const char*> faults[] = {
      {"sales", "table.column:"},     {"sale.n:1", "no such table: sale"}, {"sales.m:1", "no such column: m"},
      {"sales.n:2,2", "must ascend"}, {"sales.n:1,", "is missing"},        {"sales.day:'a", "not closed"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { catalog_.set_layout({.partitions = {fault.first}}); },
                ThrowsMessage<Error>(HasSubstr(fault.second)));
  }
}

}  // namespace
}  // namespace reweave::engine
