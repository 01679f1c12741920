#include "engine/import/functions/sqlite_formula.h"

#include <gmock/gmock.h>

#include <array>
#include <thread>

#include "engine/data/error.h"
#include "engine/import/functions/result_cache.h"

namespace reweave::engine {
namespace {

auto fails_as(ErrorKind kind) { return testing::Throws<Error>(testing::Property(&Error::kind, kind)); }

Value computed(SqliteFormula& formula, const Datum& argument) { return Value(formula.compute({&argument, 1})); }

TEST(SqliteFormula, GoesOnAfterAnError) {
  EXPECT_THAT([] { SqliteFormula("no_such_function(?1)"); }, fails_as(ErrorKind::unsupported));
  SqliteFormula formula("abs(?1)");
  EXPECT_THAT([&] { computed(formula, Datum::of_integer(INT64_MIN)); }, fails_as(ErrorKind::query));
  EXPECT_EQ(computed(formula, Datum::of_integer(-2)), Value::of_integer(2));
}

TEST(SqliteFormula, TellsEmptyValuesFromNull) {
  SqliteFormula formula("typeof(?1)");
  EXPECT_EQ(computed(formula, Datum::of_text({})), Value::of_text("text"));
  EXPECT_EQ(computed(formula, Datum::of_blob({})), Value::of_text("blob"));
  EXPECT_EQ(computed(formula, Datum{}), Value::of_text("null"));
}

TEST(SqliteFormula, ServesManyThreadsAtOnce) {
  std::array<std::jthread, 4> threads;
  for (std::int64_t number = 0; std::jthread& thread : threads) {
    thread = std::jthread([first = ++number * 10'000] {
      for (std::int64_t i = first; i < first + 2000; ++i) {
        SqliteFormula formula("CAST(?1 AS TEXT)");
        ASSERT_EQ(computed(formula, Datum::of_integer(i)), Value::of_text(std::to_string(i)));
      }
    });
  }
}

/// Whether `cache` knew the result for these arguments. If not, it is offered one.
bool knew(ResultCache& cache, const std::vector<Datum>& arguments, const void* formula = nullptr) {
  if (cache.find(formula, arguments) != nullptr) return true;
  cache.add(Value::of_integer(1));
  return false;
}

TEST(ResultCache, KnowsOnlyTheSameFormulaAndArguments) {
  const std::vector<std::vector<Datum>> different{{Datum::of_integer(0)},
                                                  {Datum::of_real(0.0)},
                                                  {Datum::of_real(-0.0)},
                                                  {Datum::of_text("ab"), Datum::of_text("")},
                                                  {Datum::of_text("a"), Datum::of_text("b")},
                                                  {Datum::of_text("a"), Datum::of_blob("b")}};
  ResultCache cache;
  for (const auto& arguments : different) EXPECT_FALSE(knew(cache, arguments));
  for (const auto& arguments : different) EXPECT_TRUE(knew(cache, arguments));
  EXPECT_FALSE(knew(cache, different[0], &cache));
}

TEST(ResultCache, KeepsNothingLong) {
  const std::string text(ResultCache::longest_entry + 1, 'x');
  ResultCache cache;
  for (int i = 0; i < 2; ++i) EXPECT_FALSE(knew(cache, {Datum::of_text(text)}));
  ASSERT_EQ(cache.find(nullptr, {}), nullptr);
  cache.add(Value::of_text(text));
  EXPECT_EQ(cache.find(nullptr, {}), nullptr);
}

TEST(ResultCache, RestsOnlyIfItFillsInVain) {
  constexpr std::int64_t capacity = 4;
  ResultCache useful(capacity);
  for (std::int64_t i = 0; i < 3 * capacity; ++i) {
    EXPECT_FALSE(knew(useful, {Datum::of_integer(i)}));
    EXPECT_TRUE(knew(useful, {Datum::of_integer(i)}));
  }
  EXPECT_FALSE(knew(useful, {Datum::of_integer(0)}));

  ResultCache futile(capacity);
  for (std::int64_t i = 0; i <= capacity; ++i) knew(futile, {Datum::of_integer(i)});
  std::size_t skipped = 0;
  while (skipped < 1000 && !knew(futile, {Datum::of_integer(capacity)})) ++skipped;
  EXPECT_EQ(skipped, capacity * ResultCache::rest_factor);
}

}  // namespace
}  // namespace reweave::engine
