#include "engine/expr/conversion.h"

#include <cmath>

#include "engine/expr/scalar/decimal.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/import/functions/sqlite_formula.h"

namespace reweave::engine {
namespace {

std::int64_t truncate_saturating(double value) {
  if (value <= -0x1p63) return INT64_MIN;
  return value >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(value);
}

Value ask_sqlite(std::string_view formula, const Datum& datum, Encoding encoding = Encoding::utf8) {
  return Value(SqliteFormula(formula, encoding).compute({&datum, 1}));
}

/// The number that a text or a BLOB starts with. SQLite's `formula` reads any but a short decimal.
Datum leading_number(const Datum& datum, std::string_view formula) {
  const std::optional<LeadingNumber> number = read_short_decimal(datum.bytes());
  return number ? number->value : ask_sqlite(formula, datum).datum();
}

}  // namespace

std::int64_t to_integer(const Datum& datum) {
  if (datum.kind() == Datum::Kind::integer) return datum.integer();
  if (datum.kind() == Datum::Kind::real) return truncate_saturating(datum.real());
  return datum.is_null() ? 0 : to_integer(leading_number(datum, "CAST(?1 AS INTEGER)"));
}

double to_real(const Datum& datum) {
  if (datum.kind() == Datum::Kind::real) return datum.real();
  if (datum.kind() == Datum::Kind::integer) return static_cast<double>(datum.integer());
  return datum.is_null() ? 0 : to_real(leading_number(datum, "CAST(?1 AS REAL)"));
}

std::string to_text(const Datum& datum, Encoding encoding) {
  if (datum.kind() == Datum::Kind::integer) return std::to_string(datum.integer());
  if (datum.kind() == Datum::Kind::real) {
    if (std::optional<std::string> text = write_short_decimal(datum.real())) return *std::move(text);
    return std::string(ask_sqlite("CAST(?1 AS TEXT)", datum).datum().bytes());
  }
  if (datum.kind() == Datum::Kind::blob && encoding != Encoding::utf8) {
    // Trimming nothing shows the text as a function sees it, where a CAST would keep a broken character.
    return to_text(ask_sqlite("ltrim(?1, '')", datum, encoding).datum());
  }
  return std::string(datum.is_null() ? "" : datum.bytes());
}

Value to_stored_text(std::string_view text, Encoding encoding) {
  const Datum datum = Datum::of_text(text);
  return depends_on_encoding(datum, encoding) ? ask_sqlite("?1", datum, encoding) : Value(datum);
}

Datum to_operand(const Datum& datum) { return datum.has_bytes() ? leading_number(datum, "?1 * 1") : datum; }

Datum to_summand(const Datum& datum, Encoding encoding) {
  if (!datum.has_bytes()) return datum;
  const std::optional<LeadingNumber> number = read_short_decimal(datum.bytes());
  if (!number || depends_on_encoding(datum, encoding)) return ask_sqlite("sum(?1)", datum, encoding).datum();
  const bool keeps_its_kind = number->is_whole_text && datum.kind() == Datum::Kind::text;
  return keeps_its_kind ? number->value : Datum::of_real(to_real(number->value));
}

Datum to_numeric(const Datum& datum) {
  if (!datum.has_bytes()) return datum;
  const std::optional<LeadingNumber> number = read_short_decimal(datum.bytes());
  if (!number) return ask_sqlite("CAST(?1 AS NUMERIC)", datum).datum();
  const double real = to_real(number->value);
  return std::trunc(real) == real ? Datum::of_integer(to_integer(number->value)) : number->value;
}

Datum with_numeric_affinity(const Datum& datum) {
  if (datum.kind() != Datum::Kind::text) return datum;
  if (const auto number = read_short_decimal(datum.bytes())) return number->is_whole_text ? number->value : datum;
  const Value converted = ask_sqlite("numeric_affinity(?1)", datum);
  return converted.datum().is_number() ? converted.datum() : datum;
}

bool is_true(const Datum& datum) { return to_real(datum) != 0; }

}  // namespace reweave::engine
