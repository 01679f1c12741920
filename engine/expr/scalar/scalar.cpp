#include "engine/expr/scalar/scalar.h"

#include <algorithm>

#include "engine/data/error.h"
#include "engine/data/utf8.h"
#include "engine/expr/conversion.h"

namespace reweave::engine {
namespace {

Datum boolean(bool holds) { return Datum::of_integer(holds ? 1 : 0); }

bool any_null(Data data) {
  return std::any_of(data.begin(), data.end(), [](const Datum& d) { return d.is_null(); });
}

Datum find_in_list(const Datum& value, Data candidates, Collation collation) {
  if (value.is_null()) return value;
  for (const Datum& candidate : candidates) {
    if (compare(value, candidate, collation) == 0) return boolean(true);
  }
  return any_null(candidates) ? Datum{} : boolean(false);
}

/// Among equals, such as 1 and 1.0, min takes the last and max the first.
Datum extreme(Function function, Data arguments, Collation collation) {
  Datum best = arguments[0];
  for (const Datum& other : arguments.subspan(1)) {
    if ((compare(best, other, collation) >= 0) == (function == Function::min)) best = other;
  }
  return best;
}

Datum convert_datum(Function function, const Datum& datum, std::string& scratch) {
  switch (function) {
    case Function::cast_integer:
      return Datum::of_integer(to_integer(datum));
    case Function::cast_real:
      return Datum::of_real(to_real(datum));
    case Function::cast_numeric:
      return to_numeric(datum);
    case Function::cast_text:
      return Datum::of_text(bytes_of(datum, scratch));
    case Function::cast_blob:
      return Datum::of_blob(bytes_of(datum, scratch));
    case Function::numeric_affinity:
      return with_numeric_affinity(datum);
    case Function::text_affinity:
      return datum.is_number() ? Datum::of_text(bytes_of(datum, scratch)) : datum;
    default:
      return datum;
  }
}

}  // namespace

std::string_view bytes_of(const Datum& datum, std::string& buffer) {
  if (datum.has_bytes()) return datum.bytes();
  buffer = to_text(datum);
  return buffer;
}

void throw_overflow() { throw Error(ErrorKind::overflow, "integer overflow"); }

void check_text_size(std::size_t bytes) {
  if (bytes > longest_text) throw Error(ErrorKind::query, "string or blob too big");
}

bool depends_on_encoding(const Datum& datum, Encoding encoding) {
  if (encoding == Encoding::utf8 || !datum.has_bytes()) return false;
  return datum.kind() == Datum::Kind::blob || !is_plain_ascii(datum.bytes());
}

std::optional<Datum> apply_scalar(Function function, Data arguments, Collation collation, std::string& scratch) {
  using enum Function;
  const auto is_among = [function](Function first, Function last) { return function >= first && function <= last; };
  if (is_among(add, shift_right) || is_among(abs, round)) return apply_numeric(function, arguments);
  if (is_among(length, instr) || function == concat) return apply_textual(function, arguments, scratch);
  if (is_among(cast_integer, to_mixed)) return convert_datum(function, arguments[0], scratch);
  if (is_comparison(function)) {
    return boolean(order_satisfies(function, compare(arguments[0], arguments[1], collation)));
  }
  switch (function) {
    case is_null:
    case is_not_null:
      return boolean(arguments[0].is_null() == (function == is_null));
    case in_list:
      return find_in_list(arguments[0], arguments.subspan(1), collation);
    case type_of: {
      constexpr std::string_view names[] = {"null", "integer", "real", "text", "blob"};
      return Datum::of_text(names[static_cast<std::size_t>(arguments[0].kind())]);
    }
    case logical_not:
    case truth:
      return boolean(is_true(arguments[0]) == (function == truth));
    case nullif:
      return compare(arguments[0], arguments[1], collation) == 0 ? Datum{} : arguments[0];
    case min:
    case max:
      return extreme(function, arguments, collation);
    default:
      return std::nullopt;
  }
}

}  // namespace reweave::engine
