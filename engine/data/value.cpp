#include "engine/data/value.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace reweave::engine {
namespace {

std::string real_literal(double value) {
  if (std::isinf(value)) return value > 0 ? "9e999" : "-9e999";
  // The shortest form alone would write 100000.0 as 1e+05.
  const bool is_whole = std::abs(value) < 1e16 && value == std::trunc(value);
  if (is_whole) return std::format("{:.1f}", value);
  const std::string digits = std::format("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string blob_literal(std::string_view bytes) {
  std::string literal = "x'";
  for (const char byte : bytes) literal += std::format("{:02x}", static_cast<unsigned char>(byte));
  return literal + "'";
}

std::string text_literal(std::string_view text) {
  if (text.contains('\0')) return "CAST(" + blob_literal(text) + " AS TEXT)";
  std::string literal = "'";
  for (const char byte : text) literal.append(byte == '\'' ? 2 : 1, byte);
  return literal + "'";
}

}  // namespace

Type Value::type() const {
  if (datum_.kind() == Datum::Kind::real) return Type::real;
  if (datum_.kind() == Datum::Kind::text) return Type::text;
  return datum_.kind() == Datum::Kind::blob ? Type::mixed : Type::integer;
}

std::uint32_t range_of(const Datum& key, std::span<const Value> boundaries, Collation collation) {
  const auto above = std::ranges::partition_point(
      boundaries, [&](const Value& boundary) { return compare(boundary.datum(), key, collation) <= 0; });
  return static_cast<std::uint32_t>(above - boundaries.begin());
}

bool operator==(const Value& a, const Value& b) {
  return a.datum_.kind() == b.datum_.kind() && compare(a.datum(), b.datum()) == 0;
}

std::string to_sql(const Datum& datum) {
  switch (datum.kind()) {
    case Datum::Kind::integer:
      return std::to_string(datum.integer());
    case Datum::Kind::real:
      return real_literal(datum.real());
    case Datum::Kind::text:
      return text_literal(datum.bytes());
    case Datum::Kind::blob:
      return blob_literal(datum.bytes());
    case Datum::Kind::null:
      break;
  }
  return "NULL";
}

}  // namespace reweave::engine
