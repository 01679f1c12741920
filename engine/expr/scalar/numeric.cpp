#include <algorithm>
#include <cmath>

#include "engine/expr/conversion.h"
#include "engine/expr/scalar/decimal.h"
#include "engine/expr/scalar/scalar.h"

namespace reweave::engine {
namespace {

Datum integer_arithmetic(Function function, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  bool overflowed = false;
  if (function == Function::add) {
    overflowed = __builtin_add_overflow(a, b, &result);
  } else if (function == Function::subtract) {
    overflowed = __builtin_sub_overflow(a, b, &result);
  } else if (function == Function::multiply) {
    overflowed = __builtin_mul_overflow(a, b, &result);
  } else if (b == 0) {
    return {};
  } else if (b == -1) {
    overflowed = function == Function::divide && __builtin_sub_overflow(0, a, &result);
  } else {
    result = function == Function::divide ? a / b : a % b;
  }
  if (overflowed) throw_overflow();
  return Datum::of_integer(result);
}

Datum real_arithmetic(Function function, const Datum& left, const Datum& right) {
  if (function == Function::remainder) {
    const Datum whole = integer_arithmetic(function, to_integer(left), to_integer(right));
    return whole.is_null() ? whole : Datum::of_real(to_real(whole));
  }
  const double a = to_real(left);
  const double b = to_real(right);
  if (function == Function::divide && b == 0) return {};
  const double result = function == Function::add        ? a + b
                        : function == Function::subtract ? a - b
                        : function == Function::multiply ? a * b
                                                         : a / b;
  return std::isnan(result) ? Datum{} : Datum::of_real(result);
}

Datum arithmetic(Function function, const Datum& left, const Datum& right) {
  const Datum a = to_operand(left);
  const Datum b = to_operand(right);
  if (a.kind() == Datum::Kind::real || b.kind() == Datum::Kind::real) return real_arithmetic(function, left, right);
  return integer_arithmetic(function, a.integer(), b.integer());
}

/// A negative distance shifts the other way.
std::int64_t shift(Function function, std::int64_t value, std::int64_t distance) {
  constexpr std::int64_t bits = 64;
  const std::int64_t clamped = std::clamp(distance, -bits, bits);
  const std::int64_t leftwards = function == Function::shift_left ? clamped : -clamped;
  if (leftwards < 0) return value >> std::min(-leftwards, bits - 1);
  return leftwards == bits ? 0 : static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << leftwards);
}

Datum absolute(const Datum& datum) {
  if (datum.kind() == Datum::Kind::integer) {
    return datum.integer() < 0 ? integer_arithmetic(Function::subtract, 0, datum.integer()) : datum;
  }
  return Datum::of_real(absolute_real(to_real(datum)));
}

std::optional<Datum> rounded(Data arguments) {
  if (!arguments[0].is_number()) return std::nullopt;
  if (arguments.size() == 1) return Datum::of_real(round_whole(to_real(arguments[0])));
  if (arguments[1].kind() != Datum::Kind::integer) return std::nullopt;
  return round_to_short_decimal(to_real(arguments[0]), arguments[1].integer()).transform(Datum::of_real);
}

}  // namespace

std::optional<Datum> apply_numeric(Function function, Data arguments) {
  switch (function) {
    case Function::bit_and:
      return Datum::of_integer(to_integer(arguments[0]) & to_integer(arguments[1]));
    case Function::bit_or:
      return Datum::of_integer(to_integer(arguments[0]) | to_integer(arguments[1]));
    case Function::bit_not:
      return Datum::of_integer(~to_integer(arguments[0]));
    case Function::shift_left:
    case Function::shift_right:
      return Datum::of_integer(shift(function, to_integer(arguments[0]), to_integer(arguments[1])));
    case Function::abs:
      return absolute(arguments[0]);
    case Function::round:
      return rounded(arguments);
    default:
      return arithmetic(function, arguments[0], arguments[1]);
  }
}

}  // namespace reweave::engine
