#include "tests/engine/operators/support/rows.h"

#include <algorithm>
#include <string>

#include "engine/data/error.h"
#include "engine/data/vector_writer.h"

namespace reweave::engine {

void PrintTo(const Value& value, std::ostream* out) { *out << to_sql(value.datum()); }

}  // namespace reweave::engine

namespace reweave::engine::test {

Value Dice::value(Type type, std::uint32_t variety) {
  const std::int64_t number = std::int64_t{below(variety)} - variety / 3;
  if (type == Type::integer) return Value::of_integer(variety % 2 == 0 ? number : number * 1'000'003);
  if (type == Type::real) return Value::of_real(static_cast<double>(number) / 2);
  if (type == Type::mixed) {
    if (below(8) == 0) return Value(Datum::of_blob(std::string(below(3), 'a')));
    return value(one_of({Type::integer, Type::real, Type::text}), variety);
  }
  std::string text = number % 3 == 0 ? "a shared beginning " : "";
  if (number != 1) text += std::to_string(number);
  if (number % 2 == 0) text += one_of({"k", "k", "K", "k "});
  return Value::of_text(text);
}

Sample Dice::table(const std::vector<Type>& types, std::uint32_t most_rows) {
  Sample made{.types = types, .rows = Rows(below(1 + one_of({3U, most_rows / 4, most_rows, most_rows})))};
  for (const Type type : types) {
    const auto variety = one_of<std::uint32_t>({1, 2, 5, 12, 60, 1001, 100'000});
    const auto null_tenths = one_of<std::uint32_t>({0, 0, 1, 7});
    for (Row& row : made.rows) row.push_back(below(10) < null_tenths ? Value() : value(type, variety));
  }
  return made;
}

std::vector<Type> types_of(const PlanNode& node) {
  std::vector<Type> types(node.columns.size());
  for (std::size_t i = 0; i < types.size(); ++i) types[i] = node.columns[i].type;
  return types;
}

Batch batch_of(const std::vector<Type>& types, std::span<const Row> rows) {
  Batch batch{.rows = static_cast<std::uint32_t>(rows.size())};
  for (std::size_t column = 0; column < types.size(); ++column) {
    VectorWriter writer(types[column], batch.rows);
    for (std::uint32_t row = 0; row < batch.rows; ++row) writer.set(row, rows[row][column].datum());
    batch.columns.push_back(std::move(writer).finish());
  }
  return batch;
}

std::vector<Batch> cut_into_batches(const Sample& table, std::uint32_t batch_rows, Dice& dice) {
  std::vector<Batch> batches;
  for (std::span<const Row> left = table.rows; !left.empty();) {
    const std::size_t most = std::min<std::size_t>(left.size(), batch_rows);
    const std::size_t count = dice.coin() ? most : 1 + dice.below(most);
    batches.push_back(batch_of(table.types, left.first(count)));
    left = left.subspan(count);
  }
  return batches;
}

Rows rows_of(std::span<const Batch> batches, const std::vector<Type>& types) {
  Rows rows;
  for (const Batch& batch : batches) {
    ensure(batch.columns.size() == types.size(), "a batch has its node's columns");
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      Row& values = rows.emplace_back();
      values.reserve(types.size());
      for (const Vector& column : batch.columns) {
        ensure(column.type() == types[values.size()] && column.size() == batch.rows, "a column has its type and size");
        values.emplace_back(column.at(row));
        const std::size_t size = element_size(column.type());
        ensure(!values.back().is_null() || (column.is_null(row) && std::string_view(column.values<char>() + row * size,
                                                                                    size) == std::string(size, '\0')),
               "a NULL is flagged, over zero bytes");
      }
    }
  }
  return rows;
}

Vector integers(std::int64_t first, std::uint32_t count, const std::function<std::int64_t(std::int64_t)>& value_at) {
  VectorWriter writer(Type::integer, count);
  auto* values = writer.values<std::int64_t>();
  for (std::uint32_t i = 0; i < count; ++i) values[i] = value_at(first + i);
  return std::move(writer).finish();
}

int compare_by(const Row& a, const Row& b, std::span<const SortKey> keys) {
  for (const SortKey& key : keys) {
    const Datum x = a[key.column].datum();
    const Datum y = b[key.column].datum();
    if (x.is_null() != y.is_null()) return x.is_null() == key.nulls_first ? -1 : 1;
    if (const int order = compare(x, y, key.collation)) return key.descending ? -order : order;
  }
  return 0;
}

Rows sorted_by(Rows rows, std::span<const SortKey> keys) {
  std::stable_sort(rows.begin(), rows.end(), [&](const Row& a, const Row& b) { return compare_by(a, b, keys) < 0; });
  return rows;
}

std::vector<SortKey> ascending(std::span<const Key> keys) {
  std::vector<SortKey> order;
  for (const Key& key : keys) order.push_back({.column = key.column, .collation = key.collation});
  return order;
}

Rows as_bag(Rows rows) {
  std::sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Datum x = a[i].datum();
      const Datum y = b[i].datum();
      if (x.kind() != y.kind()) return x.kind() < y.kind();
      if (const int order = compare(x, y)) return order < 0;
    }
    return false;
  });
  return rows;
}

}  // namespace reweave::engine::test
