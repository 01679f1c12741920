#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/operators/bitmap.h"
#include "engine/operators/table/key_table.h"
#include "tests/engine/operators/support/rig.h"

namespace reweave::engine::test {
namespace {

Batch integer_keys(std::int64_t first, std::uint32_t count, const std::function<std::int64_t(std::int64_t)>& key_at) {
  return {.columns = {integers(first, count, key_at)}, .rows = count};
}

const std::vector<Key> first_column(1);

TEST(KeyTable, TellsApartKeysThatShareATag) {
  constexpr std::uint32_t rows = 300'000;
  const Batch keys = integer_keys(0, rows, [](std::int64_t i) { return static_cast<std::int64_t>(hash_integer(i)); });
  std::vector<Tag> tags(rows);
  mix_into_tags(keys.columns[0], Collation::binary, tags.data());
  std::sort(tags.begin(), tags.end());
  ASSERT_NE(std::adjacent_find(tags.begin(), tags.end()), tags.end());

  KeyTable table(rows);
  std::vector<std::uint32_t> ids(rows);
  std::vector<std::uint32_t> found(rows);
  table.insert(keys.slice(0, rows / 2), first_column, ids.data());
  table.find(keys, first_column, found.data());
  EXPECT_EQ(std::count(found.begin(), found.end(), no_row), rows / 2);

  table.insert(keys, first_column, ids.data());
  table.find(keys, first_column, found.data());
  EXPECT_EQ(table.size(), rows);
  EXPECT_TRUE(found == ids);
  const Vector stored = table.keys().columns[0].gather(ids);
  EXPECT_TRUE(std::equal(stored.values<std::int64_t>(), stored.values<std::int64_t>() + rows,
                         keys.columns[0].values<std::int64_t>()));
}

TEST(KeyTable, KeepsItsIdsAsIntegerKeysTurnDenseAndSparse) {
  for_random_cases(80, [](Dice& dice, Rig& rig) {
    KeyTable table(rig.memory_share());
    const std::vector<Key> columns = dice.coin() ? first_column : std::vector<Key>{{.column = 0}, {.column = 1}};
    std::map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> model;
    const auto origin = dice.one_of<std::int64_t>({0, INT64_MIN, INT64_MAX, -500});
    for (std::uint32_t step = 0; step < 30; ++step) {
      const auto width = dice.one_of<std::uint32_t>({1, 30, 30, 30 * step + 1, 30 * step + 1, 700 * step + 1});
      Batch keys = integer_keys(0, 1 + dice.below(60), [&](std::int64_t /*row*/) {
        const std::int64_t distance = dice.below(width);
        return origin > 0 ? origin - distance : origin + distance;
      });
      keys.columns.push_back(integers(
          0, keys.rows, [&](std::int64_t /*row*/) { return columns.size() == 1 ? 0 : dice.below(1 + step / 5); }));
      std::vector<std::uint32_t> ids(keys.rows);
      table.insert(keys, columns, ids.data());
      for (std::uint32_t row = 0; row < keys.rows; ++row) {
        const std::pair key(keys.columns[0].at(row).integer(), keys.columns[1].at(row).integer());
        ASSERT_EQ(ids[row], model.emplace(key, model.size()).first->second);
      }
    }
  });
}

std::shared_ptr<const Bitmap> bitmap_of_keys(const Batch& keys, Bitmap::Column column = {}) {
  return std::make_shared<Bitmap>(std::vector{keys}, std::vector{column}, 0);
}

std::uint32_t count_passing(const Bitmap& bitmap, const Batch& keys) {
  std::vector<std::uint32_t> kept(keys.rows);
  return bitmap.narrow(keys.columns, kept.data());
}

TEST(Bitmap, IsExactForDenseIntegers) {
  const auto bitmap = bitmap_of_keys(integer_keys(-10, 100, [](std::int64_t i) { return i * 3; }));
  EXPECT_EQ(count_passing(*bitmap, integer_keys(-1000, 2000, std::identity())), 100U);
  EXPECT_TRUE(bitmap->may_pass(0, 267, 300));
  EXPECT_FALSE(bitmap->may_pass(0, 268, 300));
}

TEST(Bitmap, UnitedPassesAllOfItsPartsAndFewOthers) {
  const auto sparse = [](std::int64_t i) { return i * 1'000'003; };
  std::vector<std::shared_ptr<const Bitmap>> parts{nullptr};
  EXPECT_TRUE(Bitmap::unite(parts)->passes_nothing());
  for (std::int64_t i = 0; i < 16; ++i) parts.push_back(bitmap_of_keys(integer_keys(i * 500, 500, sparse)));
  const auto united = Bitmap::unite(parts);
  EXPECT_EQ(count_passing(*united, integer_keys(0, 8000, sparse)), 8000U);
  EXPECT_LT(count_passing(*united, integer_keys(8000, 8000, sparse)), 160U);
  parts.push_back(std::make_shared<Bitmap>());
  EXPECT_TRUE(Bitmap::unite(parts)->passes_everything());
}

TEST(Bitmap, PassesNullForAnIsKey) {
  const Batch keys = batch_of({Type::integer}, Rows{{Value()}, {Value::of_integer(5)}});
  EXPECT_EQ(count_passing(*bitmap_of_keys(keys), keys), 1U);
  EXPECT_EQ(count_passing(*bitmap_of_keys(keys, {.nulls_match = true}), keys), 2U);
  EXPECT_TRUE(bitmap_of_keys(keys, {.nulls_match = true})->may_pass(0, 100, 200));
}

}  // namespace
}  // namespace reweave::engine::test
