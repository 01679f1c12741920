#include "engine/operators/sort/order_code.h"

#include "engine/data/collation.h"

namespace reweave::engine {
namespace {

std::uint64_t rough_code(std::int64_t value, Collation /*collation*/) { return order_code(value); }
std::uint64_t rough_code(double value, Collation /*collation*/) { return order_code(value); }

std::uint64_t rough_code(std::string_view bytes, Collation collation) {
  if (collation == Collation::binary) return order_code(bytes);
  if (collation == Collation::rtrim) return order_code(without_trailing_spaces(bytes));
  // Two bytes of UTF-16 come from at most three of UTF-8.
  const std::size_t enough = (bytes_per_code + 1) * (collation == Collation::nocase ? 1 : 2);
  return order_code(collation_key(bytes.substr(0, enough), collation));
}

std::uint64_t rough_code(const Text& text, Collation collation) {
  return collation == Collation::binary ? order_code(text, 0) : rough_code(text.view(), collation);
}

/// Two bits for the storage class, and what fits of the value.
std::uint64_t rough_code(const Datum& datum, Collation collation) {
  if (datum.kind() == Datum::Kind::integer) return order_code(static_cast<double>(datum.integer())) >> 2;
  if (datum.kind() == Datum::Kind::real) return order_code(datum.real()) >> 2;
  if (datum.kind() == Datum::Kind::text) return sign_bit >> 1 | rough_code(datum.bytes(), collation) >> 2;
  return datum.is_null() ? 0 : sign_bit | order_code(datum.bytes()) >> 2;
}

}  // namespace

std::uint64_t rough_order_code(const Datum& datum, Collation collation) { return rough_code(datum, collation); }

void write_order_codes(const Vector& column, const SortKey& key, std::uint64_t* codes) {
  const std::uint64_t flip = key.descending ? UINT64_MAX : 0;
  const std::uint32_t rows = column.size();
  with_element(column.type(), [&]<typename Element>(std::type_identity<Element>) {
    const auto* values = column.values<Element>();
    for (std::uint32_t row = 0; row < rows; ++row) codes[row] = rough_code(values[row], key.collation) ^ flip;
  });
  if (column.nulls() == nullptr) return;
  for (std::uint32_t row = 0; row < rows; ++row) {
    if (column.is_null(row)) codes[row] = key.nulls_first ? 0 : UINT64_MAX;
  }
}

}  // namespace reweave::engine
