#include "props/choice/choices.h"

#include <gmock/gmock.h>

#include <array>

namespace reweave::props {
namespace {

using testing::ElementsAre;

std::vector<std::size_t> draw_digits(Choices& choices) {
  std::vector<std::size_t> digits;
  choices.repeat(SpanKind::item, {.max = 100, .percent = 90}, [&] { digits.push_back(choices.below(10)); });
  return digits;
}

TEST(Choices, AnExhaustedStreamMakesTheSimplestChoices) {
  Choices choices({});
  EXPECT_EQ(choices.below(1000), 0);
  EXPECT_EQ(choices.between(-3, 3), -3);
  EXPECT_FALSE(choices.chance(99));
  EXPECT_EQ(choices.weighted({0, 1, 50}), 1);
  EXPECT_TRUE(draw_digits(choices).empty());
}

TEST(Choices, TheLargestBytesStayInRange) {
  const std::vector<std::uint8_t> bytes(32, 255);
  Choices choices(bytes);
  EXPECT_EQ(choices.below(3), 2);
  EXPECT_EQ(choices.below(100'000), 99'999);
  EXPECT_FALSE(choices.chance(0));
  EXPECT_EQ(choices.weighted({5, 1, 0}), 1);
}

TEST(Choices, TheBytesOfASeedRepeatItsChoices) {
  Choices seeded = Choices::from_seed(7);
  const std::vector<std::size_t> digits = draw_digits(seeded);
  Choices repeated(seeded.drawn());
  EXPECT_FALSE(digits.empty());
  EXPECT_EQ(draw_digits(repeated), digits);
}

TEST(Choices, DeletingASpanDeletesOneElement) {
  std::vector<std::uint8_t> bytes{255, 30, 255, 130, 255, 230};
  Choices whole(bytes);
  ASSERT_THAT(draw_digits(whole), ElementsAre(1, 5, 8));

  const Span second = whole.spans().at(1);
  bytes.erase(bytes.begin() + static_cast<std::ptrdiff_t>(second.begin),
              bytes.begin() + static_cast<std::ptrdiff_t>(second.end));
  Choices cut(bytes);
  EXPECT_THAT(draw_digits(cut), ElementsAre(1, 8));
}

TEST(Choices, WeightsAreProportions) {
  Choices choices = Choices::from_seed(1);
  std::array<int, 2> counts{};
  for (int i = 0; i < 4000; ++i) ++counts.at(choices.weighted({3, 1}));
  EXPECT_NEAR(counts[1], 1000, 100);
}

}  // namespace
}  // namespace reweave::props
