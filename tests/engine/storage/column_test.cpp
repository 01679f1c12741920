#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "engine/data/hash.h"
#include "engine/storage/columns/coded_column.h"
#include "engine/storage/columns/column_writer.h"

namespace reweave::engine {
namespace {

constexpr std::uint32_t column_rows = 6000;

struct Shape {
  const char* name;
  Type type;
  /// The most that a row may take, without NULLs.
  double bytes_a_row;
  std::function<Value(std::int64_t row)> value_of;
};

std::int64_t scramble(std::int64_t row) { return static_cast<std::int64_t>(hash_integer(row) >> 1); }

std::vector<Shape> column_shapes() {
  using Row = std::int64_t;
  return {
      {"counting", Type::integer, 0, [](Row row) { return Value::of_integer(row - 5); }},
      {"one byte", Type::integer, 1, [](Row row) { return Value::of_integer(INT64_MAX - scramble(row) % 256); }},
      {"two bytes", Type::integer, 2, [](Row row) { return Value::of_integer(-scramble(row) % 257); }},
      {"four bytes", Type::integer, 4, [](Row row) { return Value::of_integer(scramble(row) % 4'000'000'000); }},
      {"wide", Type::integer, 8, [](Row row) { return Value::of_integer(scramble(row)); }},
      {"extremes", Type::integer, 1.1, [](Row row) { return Value::of_integer(row % 2 == 0 ? INT64_MIN : INT64_MAX); }},
      {"few reals", Type::real, 1.1, [](Row row) { return Value::of_real(row % 11 / 100.0); }},
      {"two zeros", Type::real, 8, [](Row row) { return Value::of_real(row % 2 == 0 ? 0.0 : -0.0); }},
      {"many reals", Type::real, 8, [](Row row) { return Value::of_real(scramble(row) / 7.0); }},
      {"few texts", Type::text, 6,
       [](Row row) { return Value::of_text(std::string(row % 20, 'x') + std::to_string(row % 600)); }},
      {"many texts", Type::text, 18,
       [](Row row) { return Value::of_text(std::string(row % 20, 'x') + std::to_string(row)); }},
      {"few mixed", Type::mixed, 1.1,
       [](Row row) { return row % 2 == 0 ? Value::of_integer(row % 8) : Value(Datum::of_blob("")); }},
      {"equal yet different", Type::mixed, 9,
       [](Row row) { return row % 2 == 0 ? Value::of_integer(1) : Value::of_real(1); }},
      {"many mixed", Type::mixed, 11,
       [](Row row) { return row % 2 == 0 ? Value::of_real(row) : Value::of_text(std::to_string(row)); }},
  };
}

StoredColumn store_values(const std::vector<Value>& values) {
  ColumnWriter writer(0);
  for (const Value& value : values) writer.append(value.datum());
  return std::move(writer).finish(Type::text);
}

void expect_same_values(const Column& column, const std::vector<Value>& values) {
  const Vector read = column.read(3, column_rows - 3);
  const std::vector<std::uint32_t> rows = {700, 0, 1, 4, 700, column_rows - 4};
  const Vector gathered = column.gather(3, rows);
  for (std::uint32_t row = 3; row < column_rows; ++row) {
    ASSERT_EQ(to_sql(read.at(row - 3)), to_sql(values[row].datum()));
    ASSERT_EQ(Value(column.at(row)), values[row]);
  }
  for (std::uint32_t i = 0; i < rows.size(); ++i) EXPECT_EQ(Value(gathered.at(i)), values[3 + rows[i]]);
}

void expect_statistics_of(const ColumnStatistics& statistics, const std::vector<Value>& values) {
  const auto precedes = [](const Value& a, const Value& b) { return compare(a.datum(), b.datum()) < 0; };
  std::set<Value, decltype(precedes)> distinct(values.begin(), values.end());
  distinct.erase(Value());
  EXPECT_EQ(statistics.nulls, std::count(values.begin(), values.end(), Value()));
  EXPECT_EQ(compare(statistics.min.datum(), distinct.begin()->datum()), 0);
  EXPECT_EQ(compare(statistics.max.datum(), distinct.rbegin()->datum()), 0);
  EXPECT_EQ(statistics.ascending, std::is_sorted(values.begin(), values.end(), precedes));
  EXPECT_NEAR(statistics.distinct, distinct.size(), 1 + 0.05 * distinct.size());
}

TEST(StoredColumn, KeepsEveryShapeOfDataInLittleMemory) {
  for (const Shape& shape : column_shapes()) {
    for (const bool with_nulls : {false, true}) {
      SCOPED_TRACE(std::string(shape.name) + (with_nulls ? " with NULLs" : ""));
      std::vector<Value> values;
      for (std::int64_t row = 0; row < column_rows; ++row) {
        values.push_back(with_nulls && row % 7 == 0 ? Value() : shape.value_of(row));
      }
      const StoredColumn stored = store_values(values);
      EXPECT_EQ(stored.values->type(), shape.type);
      EXPECT_LE(stored.values->footprint(), (shape.bytes_a_row + (with_nulls ? 2 : 0)) * column_rows);
      expect_same_values(*stored.values, values);
      expect_statistics_of(stored.statistics, values);
    }
  }
}

TEST(StoredColumn, ChangesEncodingWhenValuesOutnumberADictionary) {
  for (const std::uint32_t different : {65'536U, 65'537U}) {
    for (const bool as_text : {false, true}) {
      const auto value_of = [&](std::uint32_t row) {
        return as_text ? Value::of_text(std::to_string(row % different)) : Value::of_integer(row % different * 3L);
      };
      ColumnWriter writer(0);
      for (std::uint32_t row = 0; row < different * 2; ++row) writer.append(value_of(row).datum());
      const StoredColumn stored = std::move(writer).finish(Type::text);
      EXPECT_EQ(stored.values->packed().has_value(), as_text && different > 65'536);
      EXPECT_NEAR(stored.statistics.distinct, different, 0.05 * different);
      for (std::uint32_t row = different - 9; row < different + 9; ++row) {
        EXPECT_EQ(Value(stored.values->at(row)), value_of(row));
      }
    }
  }
}

TEST(StoredColumn, TakesItsUsualTypeWhenItHoldsNoValue) {
  for (const std::size_t rows : {0, 1, 5}) {
    const StoredColumn stored = store_values(std::vector<Value>(rows));
    EXPECT_EQ(stored.values->type(), Type::text);
    EXPECT_EQ(stored.statistics.distinct, 0);
    EXPECT_TRUE(stored.statistics.max.is_null());
  }
}

}  // namespace
}  // namespace reweave::engine
