#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/data/simd.h"
#include "engine/data/vector_writer.h"
#include "engine/expr/conversion.h"
#include "engine/expr/kernels/kernels.h"
#include "engine/expr/scalar/scalar.h"

// These compute blindly and only notice whether any row was out of the ordinary: an overflow, a zero divisor, a NaN.
// If so they give up, and the scalar functions, which alone know what that means, redo the batch.

namespace reweave::engine {
namespace {

std::int64_t truncated(double value) {
  return std::abs(value) < 0x1p63 ? static_cast<std::int64_t>(value) : to_integer(Datum::of_real(value));
}

/// Each operation returns the result, and sets the sign bit of `trouble` for an extraordinary row.
struct IntegerAdd {
  std::int64_t operator()(std::int64_t a, std::int64_t b, std::int64_t& trouble) const {
    const auto sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    trouble |= (a ^ sum) & (b ^ sum);
    return sum;
  }
};

struct IntegerSubtract {
  std::int64_t operator()(std::int64_t a, std::int64_t b, std::int64_t& trouble) const {
    const auto difference = static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
    trouble |= (a ^ b) & (a ^ difference);
    return difference;
  }
};

struct IntegerMultiply {
  std::int64_t operator()(std::int64_t a, std::int64_t b, std::int64_t& trouble) const {
    std::int64_t product = 0;
    trouble |= -static_cast<std::int64_t>(__builtin_mul_overflow(a, b, &product));
    return product;
  }
};

template <typename Operator>
struct IntegerDivision {
  std::int64_t operator()(std::int64_t a, std::int64_t b, std::int64_t& trouble) const {
    if (b != 0 && b != -1) return Operator()(a, b);
    trouble = -1;
    return 0;
  }
};

struct RealRemainder {
  double operator()(double a, double b, std::int64_t& trouble) const {
    return static_cast<double>(IntegerDivision<std::modulus<>>()(truncated(a), truncated(b), trouble));
  }
};

template <typename Operator>
struct Bitwise {
  std::int64_t operator()(std::int64_t a, std::int64_t b, std::int64_t& /*trouble*/) const { return Operator()(a, b); }
};

template <typename Operator>
struct RealOperation {
  double operator()(double a, double b, std::int64_t& trouble) const {
    const double result = Operator()(a, b);
    trouble |= std::isnan(result) ? -1 : 0;
    if constexpr (std::is_same_v<Operator, std::divides<>>) trouble |= b == 0 ? -1 : 0;
    return result;
  }
};

template <typename Number>
void propagate_nulls(const Operand& operand, std::uint32_t rows, VectorWriter& writer) {
  if (operand.nulls() == nullptr) return;
  vectorised([rows, from = operand.nulls(), flags = writer.nulls(), values = writer.values<Number>()] {
    for (std::size_t row = 0; row < rows; ++row) {
      flags[row] |= from[row];
      values[row] = from[row] != 0 ? 0 : values[row];
    }
  });
}

template <typename Number, typename Operation>
std::optional<Vector> combine_operands(const Operand& left, const Operand& right, std::uint32_t rows) {
  VectorWriter writer(left.type(), rows);
  const auto run = [rows, out = writer.values<Number>()](auto a, auto b) {
    return vectorised([=] {
      std::int64_t trouble = 0;
      for (std::size_t row = 0; row < rows; ++row) out[row] = Operation()(a[row], b[row], trouble);
      return trouble < 0;
    });
  };
  const bool troubled =
      right.is_constant() ? run(left.vector().values<Number>(), Repeated<Number>{element_of<Number>(right.constant())})
                          : left.with_elements<Number>([&](auto a) { return run(a, right.vector().values<Number>()); });
  if (troubled) return std::nullopt;
  propagate_nulls<Number>(left, rows, writer);
  propagate_nulls<Number>(right, rows, writer);
  return std::move(writer).finish();
}

std::optional<Vector> combine_integers(Function function, const Operand& a, const Operand& b, std::uint32_t rows) {
  switch (function) {
    case Function::add:
      return combine_operands<std::int64_t, IntegerAdd>(a, b, rows);
    case Function::subtract:
      return combine_operands<std::int64_t, IntegerSubtract>(a, b, rows);
    case Function::multiply:
      return combine_operands<std::int64_t, IntegerMultiply>(a, b, rows);
    case Function::divide:
      return combine_operands<std::int64_t, IntegerDivision<std::divides<>>>(a, b, rows);
    case Function::remainder:
      return combine_operands<std::int64_t, IntegerDivision<std::modulus<>>>(a, b, rows);
    case Function::bit_and:
      return combine_operands<std::int64_t, Bitwise<std::bit_and<>>>(a, b, rows);
    case Function::bit_or:
      return combine_operands<std::int64_t, Bitwise<std::bit_or<>>>(a, b, rows);
    default:
      return std::nullopt;
  }
}

std::optional<Vector> combine_reals(Function function, const Operand& a, const Operand& b, std::uint32_t rows) {
  switch (function) {
    case Function::add:
      return combine_operands<double, RealOperation<std::plus<>>>(a, b, rows);
    case Function::subtract:
      return combine_operands<double, RealOperation<std::minus<>>>(a, b, rows);
    case Function::multiply:
      return combine_operands<double, RealOperation<std::multiplies<>>>(a, b, rows);
    case Function::divide:
      return combine_operands<double, RealOperation<std::divides<>>>(a, b, rows);
    case Function::remainder:
      return combine_operands<double, RealRemainder>(a, b, rows);
    default:
      return std::nullopt;
  }
}

double real_of(const Datum& number) {
  return number.kind() == Datum::Kind::real ? number.real() : static_cast<double>(number.integer());
}

/// For the columns that NUMERIC affinity makes, in which whole numbers are integers and the rest reals.
template <typename OnIntegers, typename OnReals>
std::optional<Vector> combine_tagged(const Operand& left, const Operand& right, std::uint32_t rows) {
  VectorWriter writer(Type::mixed, rows);
  auto* out = writer.values<Datum>();
  std::int64_t trouble = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    const Datum a = left.at(row);
    const Datum b = right.at(row);
    if (a.kind() == Datum::Kind::integer && b.kind() == Datum::Kind::integer) {
      out[row] = Datum::of_integer(OnIntegers()(a.integer(), b.integer(), trouble));
    } else if (a.is_number() && b.is_number()) {
      out[row] = Datum::of_real(RealOperation<OnReals>()(real_of(a), real_of(b), trouble));
    } else if (a.is_null() || b.is_null()) {
      writer.set(row, {});
    } else {
      return std::nullopt;
    }
  }
  return trouble < 0 ? std::nullopt : std::optional(std::move(writer).finish());
}

std::optional<Vector> combine_mixed(Function function, const Operand& a, const Operand& b, std::uint32_t rows) {
  switch (function) {
    case Function::add:
      return combine_tagged<IntegerAdd, std::plus<>>(a, b, rows);
    case Function::subtract:
      return combine_tagged<IntegerSubtract, std::minus<>>(a, b, rows);
    case Function::multiply:
      return combine_tagged<IntegerMultiply, std::multiplies<>>(a, b, rows);
    case Function::divide:
      return combine_tagged<IntegerDivision<std::divides<>>, std::divides<>>(a, b, rows);
    default:
      return std::nullopt;
  }
}

/// `convert` maps the zero bytes under a NULL to 0.
template <typename From, typename Convert>
Vector map_numbers(const Vector& values, Convert convert) {
  using To = std::invoke_result_t<Convert, From>;
  VectorWriter writer(std::is_same_v<To, double> ? Type::real : Type::integer, values.size());
  std::transform(values.values<From>(), values.values<From>() + values.size(), writer.values<To>(), convert);
  if (values.nulls() != nullptr) std::copy_n(values.nulls(), values.size(), writer.nulls());
  return std::move(writer).finish();
}

std::optional<Vector> map_integers(Function function, const Vector& values) {
  if (function == Function::cast_real) {
    return map_numbers<std::int64_t>(values, [](std::int64_t value) { return static_cast<double>(value); });
  }
  const std::span integers(values.values<std::int64_t>(), values.size());
  if (function != Function::abs || std::ranges::count(integers, INT64_MIN) > 0) return std::nullopt;
  return map_numbers<std::int64_t>(values, [](std::int64_t value) { return value < 0 ? -value : value; });
}

std::optional<Vector> map_reals(Function function, const Vector& values) {
  if (function == Function::cast_integer)
    return map_numbers<double>(values, [](double real) { return truncated(real); });
  if (function == Function::abs) return map_numbers<double>(values, [](double real) { return absolute_real(real); });
  if (function == Function::round) return map_numbers<double>(values, [](double real) { return round_whole(real); });
  return std::nullopt;
}

std::optional<Vector> map_mixed(Function function, const Vector& values) {
  if (function != Function::cast_real) return std::nullopt;
  return map_numbers<Datum>(values,
                            [](const Datum& value) { return value.is_number() ? real_of(value) : to_real(value); });
}

Vector tag_values(const Vector& values) {
  VectorWriter writer(Type::mixed, values.size());
  if (values.type() == Type::text) {
    for (std::uint32_t row = 0; row < values.size(); ++row) writer.set(row, values.at(row));
  } else {
    for (std::uint32_t row = 0; row < values.size(); ++row) writer.values<Datum>()[row] = values.at(row);
    if (values.nulls() != nullptr) std::copy_n(values.nulls(), values.size(), writer.nulls());
  }
  return std::move(writer).finish();
}

}  // namespace

std::optional<Vector> try_arithmetic(const ExprNode& call, Operands operands, std::uint32_t rows) {
  if (operands.size() == 1 && !operands[0].is_constant()) {
    const Vector& values = operands[0].vector();
    if (call.function == Function::to_mixed) return tag_values(values);
    if (values.type() == Type::integer) return map_integers(call.function, values);
    if (values.type() == Type::real) return map_reals(call.function, values);
    return values.type() == Type::mixed && call.encoding == Encoding::utf8 ? map_mixed(call.function, values)
                                                                           : std::nullopt;
  }
  if (operands.size() != 2) return std::nullopt;
  const Operand& a = operands[0];
  const Operand& b = operands[1];
  if (call.type == Type::mixed) return combine_mixed(call.function, a, b, rows);
  if (a.type() != b.type() || (a.is_constant() && b.is_constant()) || a.is_null_constant() || b.is_null_constant()) {
    return std::nullopt;
  }
  if (a.type() == Type::integer) return combine_integers(call.function, a, b, rows);
  return a.type() == Type::real ? combine_reals(call.function, a, b, rows) : std::nullopt;
}

}  // namespace reweave::engine
