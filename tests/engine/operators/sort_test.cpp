#include <gmock/gmock.h>

#include <limits>

#include "engine/operators/sort/merge.h"
#include "tests/engine/operators/support/rig.h"

namespace reweave::engine::test {
namespace {

std::vector<SortKey> random_sort_keys(Dice& dice) {
  std::vector<SortKey> keys(dice.below(4));
  for (SortKey& key : keys) {
    key = {
        .column = dice.below(3), .descending = dice.coin(), .nulls_first = dice.coin(), .collation = dice.collation()};
  }
  return keys;
}

void expect_sorts_like_model(const Sample& table, const Sort& sort, Dice& dice, Rig& rig) {
  Rows expected = sorted_by(table.rows, sort.keys);
  if (sort.limit < expected.size() && sort.limit) expected.resize(*sort.limit);
  EXPECT_EQ(rig.run(rig.node(sort, {rig.source(table, dice)}, table.types)), expected);
}

TEST(Sort, IsAStableSortOfAnyKeysAtAnyShare) {
  const auto probes = for_random_cases(400, [](Dice& dice, Rig& rig) {
    const Sample table =
        dice.table({dice.type(), dice.type(), dice.type()}, rig.settings().batch_rows > 50 ? 900 : 120);
    Sort sort{.keys = random_sort_keys(dice)};
    if (dice.below(3) == 0) sort.limit = dice.one_of<std::uint64_t>({0, 1, 5, 40, UINT64_MAX});
    expect_sorts_like_model(table, sort, dice, rig);
  });
  EXPECT_THAT(probes, testing::IsSupersetOf({"sort spills", "sort merges in several passes"}));
}

TEST(Sort, OrdersTheExtremesOfEachType) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::string long_text(300, 'x');
  for_random_cases(60, [&](Dice& dice, Rig& rig) {
    Sample table{.types = {Type::integer, Type::real, Type::text, Type::mixed}, .rows = Rows(100)};
    for (Row& row : table.rows) {
      row = {
          Value::of_integer(dice.one_of<std::int64_t>({INT64_MIN, -1, 0, (1LL << 53) + 1, INT64_MAX - 1, INT64_MAX})),
          Value::of_real(dice.one_of({-infinity, -0.0, 0.0, 5e-324, 0x1p53, 0x1p63, infinity})),
          Value::of_text(dice.one_of<std::string>(
              {"", {'\0'}, {'\0', 'a'}, "\xff", "1234567", "12345678", long_text, long_text + "a"}))};
      row.push_back(dice.one_of({row[0], row[1], row[2], Value()}));
    }
    const SortKey key{
        .column = dice.below(4), .descending = dice.coin(), .nulls_first = dice.coin(), .collation = dice.collation()};
    expect_sorts_like_model(table, {.keys = {key}}, dice, rig);
  });
}

TEST(Merge, MatchesAStableSortOfItsSources) {
  for_random_cases(200, [](Dice& dice, Rig& rig) {
    const std::vector<Type> types{dice.type(), dice.type(), dice.type()};
    const std::vector<SortKey> keys = random_sort_keys(dice);
    std::vector<std::vector<Batch>> sources(dice.below(7));
    Rows all;
    for (std::vector<Batch>& source : sources) {
      const Sample table{.types = types, .rows = sorted_by(dice.table(types, 30).rows, keys)};
      all.append_range(table.rows);
      source = cut_into_batches(table, 9, dice);
    }
    std::vector<std::size_t> pulls(sources.size());
    Merge merge(static_cast<std::uint32_t>(sources.size()), keys, rig.settings().batch_rows, [&](std::uint32_t source) {
      const std::size_t index = pulls[source]++;
      return index == sources[source].size() ? std::nullopt : std::optional(sources[source].at(index));
    });
    std::vector<Batch> merged;
    while (std::optional<Batch> batch = merge.next()) merged.push_back(*batch);
    EXPECT_EQ(rows_of(merged, types), sorted_by(all, keys));
  });
}

TEST(Merge, ReturnsWhatItHasBeforeItPullsAndPullsOnlyTheSourceThatRanOut) {
  const std::vector<SortKey> keys(1);
  std::vector<std::uint32_t> pulled;
  Merge merge(2, keys, 100, [&](std::uint32_t source) {
    pulled.push_back(source);
    const auto first = static_cast<std::int64_t>(pulled.size());
    return Batch{.columns = {integers(first, 3, [&](std::int64_t i) { return source == 0 ? i * 3 : i * 2; })},
                 .rows = 3};
  });
  // Of 3, 6, 9 and 4, 6, 8, only 9 must wait.
  EXPECT_EQ(merge.next()->rows, 5U);
  EXPECT_THAT(pulled, testing::ElementsAre(0, 1));
  merge.next();
  EXPECT_THAT(pulled, testing::ElementsAre(0, 1, 1));
}

}  // namespace
}  // namespace reweave::engine::test
