#include "engine/expr/conversion.h"

#include <cmath>

#include "engine/expr/scalar/decimal.h"

namespace reweave::engine {
namespace {

std::int64_t truncate_saturating(double value) {
  if (value <= -0x1p63) return INT64_MIN;
  return value >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(value);
}

Datum datum_of(const ScannedNumber& number) {
  return number.is_integer ? Datum::of_integer(number.integer) : Datum::of_real(number.real);
}

}  // namespace

std::int64_t to_integer(const Datum& datum) {
  if (datum.kind() == Datum::Kind::integer) return datum.integer();
  if (datum.kind() == Datum::Kind::real) return truncate_saturating(datum.real());
  return datum.is_null() ? 0 : scan_number(datum.bytes()).integer;
}

double to_real(const Datum& datum) {
  if (datum.kind() == Datum::Kind::real) return datum.real();
  if (datum.kind() == Datum::Kind::integer) return static_cast<double>(datum.integer());
  return datum.is_null() ? 0 : scan_number(datum.bytes()).real;
}

std::string to_text(const Datum& datum) {
  if (datum.kind() == Datum::Kind::integer) return std::to_string(datum.integer());
  if (datum.kind() == Datum::Kind::real) return format_real(datum.real());
  return std::string(datum.is_null() ? "" : datum.bytes());
}

Datum to_operand(const Datum& datum) { return datum.has_bytes() ? datum_of(scan_number(datum.bytes())) : datum; }

Datum to_summand(const Datum& datum) {
  const Datum number = with_numeric_affinity(datum);
  return number.has_bytes() ? Datum::of_real(to_real(number)) : number;
}

Datum to_numeric(const Datum& datum) {
  if (!datum.has_bytes()) return datum;
  const Datum number = to_operand(datum);
  const bool is_small_and_whole = number.kind() == Datum::Kind::real && number.real() >= -0x1p51 &&
                                  number.real() < 0x1p51 && std::trunc(number.real()) == number.real();
  return is_small_and_whole ? Datum::of_integer(to_integer(number)) : number;
}

Datum with_numeric_affinity(const Datum& datum) {
  if (datum.kind() != Datum::Kind::text) return datum;
  const ScannedNumber number = scan_number(datum.bytes());
  return number.is_whole_text ? datum_of(number) : datum;
}

bool is_true(const Datum& datum) { return to_real(datum) != 0; }

}  // namespace reweave::engine
