#include <gmock/gmock.h>

#include <cmath>

#include "engine/data/bytes.h"
#include "engine/data/collation.h"
#include "engine/data/hash.h"
#include "engine/data/value.h"

namespace reweave::engine {
namespace {

using namespace std::string_view_literals;

/// In SQLite's ascending order.
const std::vector<Datum> ascending_data = {
    Datum{},
    Datum::of_real(-HUGE_VAL),
    Datum::of_integer(INT64_MIN),
    Datum::of_real(-0.5),
    Datum::of_integer(0),
    Datum::of_real(0x1p53),
    Datum::of_integer((std::int64_t{1} << 53) + 1),
    Datum::of_integer(INT64_MAX),
    Datum::of_real(0x1p63),
    Datum::of_text(""),
    Datum::of_text("a"),
    Datum::of_text("a\0"sv),
    Datum::of_text("a string too long to lie inline"),
    Datum::of_text("\xc3\xa9"),
    Datum::of_blob(""),
    Datum::of_blob("a blob too long to lie inline"),
};

bool fits(const Datum& datum, Type type) {
  return type == Type::mixed || datum.is_null() || Value(datum).type() == type;
}

Vector vector_of(Type type) {
  VectorBuilder builder(type);
  for (const Datum& datum : ascending_data) {
    if (fits(datum, type)) builder.append(datum);
  }
  return builder.take();
}

std::vector<std::string> literals_of(const Vector& vector) {
  std::vector<std::string> literals(vector.size());
  for (std::uint32_t row = 0; row < vector.size(); ++row) literals[row] = to_sql(vector.at(row));
  return literals;
}

TEST(Datum, ComparesInSqlitesOrder) {
  for (std::size_t a = 0; a < ascending_data.size(); ++a) {
    for (std::size_t b = 0; b < ascending_data.size(); ++b) {
      EXPECT_EQ(compare(ascending_data[a], ascending_data[b]) <=> 0, a <=> b) << a << " against " << b;
    }
  }
}

TEST(Collation, KeysCompareAsTheirTexts) {
  const std::vector<std::string_view> texts{"",       " ",      "a",     "A",        "a ",      "_",
                                            "a\0b"sv, "A\0c"sv, "a\0"sv, "\xc3\x89", "\xc3\xa9"};
  for (const Collation collation : {Collation::binary, Collation::nocase, Collation::rtrim}) {
    for (const std::string_view a : texts) {
      for (const std::string_view b : texts) {
        EXPECT_EQ(compare(a, b, collation) <=> 0, collation_key(a, collation) <=> collation_key(b, collation));
      }
    }
  }
}

TEST(Hash, IsAlikeForEqualValuesOfDifferentKinds) {
  EXPECT_EQ(hash_datum(Datum::of_real(1.0)), hash_datum(Datum::of_integer(1)));
  EXPECT_EQ(hash_datum(Datum::of_real(-0.0)), hash_datum(Datum::of_integer(0)));
  EXPECT_EQ(hash_datum(Datum::of_real(-0x1p63)), hash_datum(Datum::of_integer(INT64_MIN)));
  EXPECT_EQ(hash_datum(Datum::of_text("Oslo"), Collation::nocase),
            hash_datum(Datum::of_text("OSLO"), Collation::nocase));
  EXPECT_NE(hash_datum(Datum::of_text("Oslo")), hash_datum(Datum::of_text("OSLO")));
}

TEST(Hash, SpreadsAtDopThreeTheKeysThatCollideAtFour) {
  std::vector<int> counts(3);
  for (std::int64_t key = 0; key < 12'000; ++key) {
    if (thread_of_hash(hash_integer(key), 4) == 0) ++counts[thread_of_hash(hash_integer(key), 3)];
  }
  EXPECT_THAT(counts, testing::Each(testing::AllOf(testing::Gt(850), testing::Lt(1150))));
}

class VectorOfType : public testing::TestWithParam<Type> {};

TEST_P(VectorOfType, HashesAsItsData) {
  const Vector vector = vector_of(GetParam());
  std::vector<std::uint64_t> hashes(vector.size());
  hash_column(vector, Collation::binary, hashes.data());
  for (std::uint32_t row = 0; row < vector.size(); ++row) EXPECT_EQ(hashes[row], hash_datum(vector.at(row)));
}

TEST_P(VectorOfType, OutlivesItsSourceWhenGatheredCopiedOrSerialized) {
  Vector source = vector_of(GetParam());
  const std::vector<std::string> literals = literals_of(source);
  const std::vector<std::uint32_t> rows{source.size() - 2, no_row, 0};
  const Vector gathered = source.gather_or_null(rows);
  VectorBuilder copy(GetParam());
  copy.append(source, 0, 1);
  copy.append(source.slice(1, source.size() - 1));
  std::string bytes;
  serialize({{source}, source.size()}, bytes);
  source = {};

  EXPECT_THAT(literals_of(gathered), testing::ElementsAre(literals[literals.size() - 2], "NULL", "NULL"));
  EXPECT_EQ(literals_of(copy.view()), literals);
  std::string_view unread = bytes;
  EXPECT_EQ(literals_of(deserialize(unread).columns.front()), literals);
  EXPECT_EQ(unread, "");
}

INSTANTIATE_TEST_SUITE_P(Data, VectorOfType, testing::Values(Type::integer, Type::real, Type::text, Type::mixed),
                         [](const auto& each) { return std::string(name_of(each.param)); });

}  // namespace
}  // namespace reweave::engine
