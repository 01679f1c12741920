#include "engine/operators/aggregate/function/sums.h"

#include <array>
#include <cmath>
#include <limits>

#include "engine/data/error.h"
#include "engine/data/simd.h"
#include "engine/expr/conversion.h"
#include "engine/operators/aggregate/function/rule_accumulator.h"

namespace reweave::engine {

namespace {

std::int64_t integer_at(const Vector& column, std::size_t row) { return column.values<std::int64_t>()[row]; }

/// SQLite has no NaN.
Datum real_or_null(double value) { return std::isnan(value) ? Datum{} : Datum::of_real(value); }

/// A 128-bit integer: `low + wraps * 2^64`.
struct WideSum {
  std::int64_t low = 0;
  std::int64_t wraps = 0;

  void add(std::int64_t value) {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(low, value, &sum)) [[unlikely]] {
      wraps += value < 0 ? -1 : 1;
    }
    low = sum;
  }

  void add(const WideSum& other) {
    add(other.low);
    wraps += other.wraps;
  }

  static WideSum load(std::span<const Vector> columns, std::uint32_t row) {
    return {.low = integer_at(columns[0], row), .wraps = integer_at(columns[1], row)};
  }
};

/// Knuth's two-sum, on numbers or on vectors of them.
template <typename Real>
void add_keeping_error(Real& sum, Real& error, const Real& value) {
  const Real rounded = sum + value;
  const Real part = rounded - sum;
  error += (sum - (rounded - part)) + (value - part);
  sum = rounded;
}

/// A rounded sum, and all that rounding has lost.
struct CompensatedSum {
  double sum = 0;
  double error = 0;

  void add(double value) { add_keeping_error(sum, error, value); }

  void add(const CompensatedSum& other) {
    add(other.sum);
    error += other.error;
  }

  /// In pieces that a double holds exactly.
  void add(const WideSum& integers) {
    constexpr std::int64_t split = std::int64_t{1} << 32;
    add(static_cast<double>(integers.wraps) * 0x1p64);
    add(static_cast<double>(integers.low - integers.low % split));
    add(static_cast<double>(integers.low % split));
  }

  /// An infinite sum makes the error NaN.
  double value() const { return std::isfinite(error) ? sum + error : sum; }

  static CompensatedSum load(std::span<const Vector> columns, std::uint32_t row) {
    return {
        .sum = columns[0].is_null(row) ? std::numeric_limits<double>::quiet_NaN() : columns[0].values<double>()[row],
        .error = columns[1].values<double>()[row]};
  }
};

struct CountRule {
  using State = std::int64_t;

  static void with_adder(std::span<const Vector> arguments, auto action) {
    if (const std::uint8_t* nulls = arguments.empty() ? nullptr : arguments[0].nulls()) {
      action([nulls](State& count, std::size_t row) { count += 1 - nulls[row]; });
    } else {
      action([](State& count, std::size_t /*row*/) { ++count; });
    }
  }

  static void combine(State& count, State later) { count += later; }
  static std::array<Datum, 1> save(State count) { return {result(count)}; }
  static State load(std::span<const Vector> columns, std::uint32_t row) { return integer_at(columns[0], row); }
  static Datum result(State count) { return Datum::of_integer(count); }
};

Datum real_result(AggregateFunction function, std::int64_t count, const CompensatedSum& sum) {
  if (count == 0 && function != AggregateFunction::total) return Datum{};
  return real_or_null(function == AggregateFunction::avg ? sum.value() / static_cast<double>(count) : sum.value());
}

Datum integer_result(AggregateFunction function, std::int64_t count, const WideSum& sum) {
  if (function != AggregateFunction::sum) {
    CompensatedSum real;
    real.add(sum);
    return real_result(function, count, real);
  }
  if (sum.wraps != 0) throw Error(ErrorKind::overflow, "integer overflow in sum()");
  return count == 0 ? Datum{} : Datum::of_integer(sum.low);
}

/// Adds reals that are never NULL, four at a time where a group has many.
struct RealAdder {
  const double* values;

  void operator()(auto& state, std::size_t row) const {
    state.sum.add(values[row]);
    ++state.count;
  }

  std::size_t add_many(auto& state, std::size_t first, std::size_t end, auto row_at) const {
    using Lanes [[gnu::vector_size(32)]] = double;
    constexpr std::size_t lanes = 4;
    constexpr std::size_t worthwhile = 32;
    if (end - first < worthwhile) return first;
    end -= (end - first) % lanes;
    state.sum.add(vectorised([=, from = values] {
      Lanes sums{};
      Lanes errors{};
      for (std::size_t i = first; i < end; i += lanes) {
        add_keeping_error(sums, errors,
                          Lanes{from[row_at(i)], from[row_at(i + 1)], from[row_at(i + 2)], from[row_at(i + 3)]});
      }
      CompensatedSum all;
      for (std::size_t lane = 0; lane < lanes; ++lane)
        all.add(CompensatedSum{.sum = sums[lane], .error = errors[lane]});
      return all;
    }));
    state.count += static_cast<std::int64_t>(end - first);
    return end;
  }
};

/// For a column of integers or of reals.
template <typename Number>
struct TypedSumRule {
  static constexpr bool is_integer = std::is_integral_v<Number>;
  using Sum = std::conditional_t<is_integer, WideSum, CompensatedSum>;

  struct State {
    Sum sum;
    std::int64_t count = 0;
  };

  AggregateFunction function;

  static void with_adder(std::span<const Vector> arguments, auto action) {
    const auto* values = arguments[0].values<Number>();
    if (const std::uint8_t* nulls = arguments[0].nulls()) {
      action([=](State& state, std::size_t row) {
        state.sum.add(values[row]);
        state.count += 1 - nulls[row];
      });
    } else if constexpr (is_integer) {
      action([=](State& state, std::size_t row) {
        state.sum.add(values[row]);
        ++state.count;
      });
    } else {
      action(RealAdder{values});
    }
  }

  static void combine(State& state, const State& later) {
    state.sum.add(later.sum);
    state.count += later.count;
  }

  static std::array<Datum, 3> save(const State& state) {
    const auto& [sum, count] = state;
    if constexpr (is_integer) {
      return {Datum::of_integer(count), Datum::of_integer(sum.low), Datum::of_integer(sum.wraps)};
    } else {
      return {Datum::of_integer(count), real_or_null(sum.sum), real_or_null(sum.error)};
    }
  }

  static State load(std::span<const Vector> columns, std::uint32_t row) {
    return {.sum = Sum::load(columns.subspan(1), row), .count = integer_at(columns[0], row)};
  }

  Datum result(const State& state) const {
    if constexpr (is_integer) {
      return integer_result(function, state.count, state.sum);
    } else {
      return real_result(function, state.count, state.sum);
    }
  }
};

/// For text and mixed columns, whose sum is an integer only if every value is.
struct MixedSumRule {
  struct State {
    std::int64_t count = 0;
    WideSum integers;
    CompensatedSum reals;
    bool has_real = false;
  };

  AggregateFunction function;
  Encoding encoding;

  void with_adder(std::span<const Vector> arguments, auto action) const {
    action([this, &column = arguments[0]](State& state, std::size_t row) {
      const Datum value = column.at(static_cast<std::uint32_t>(row));
      if (value.is_null()) return;
      const Datum number = value.is_number() ? value : to_summand(value, encoding);
      ++state.count;
      if (number.kind() == Datum::Kind::integer) {
        state.integers.add(number.integer());
      } else {
        state.reals.add(number.real());
        state.has_real = true;
      }
    });
  }

  static void combine(State& state, const State& later) {
    state.count += later.count;
    state.integers.add(later.integers);
    state.reals.add(later.reals);
    state.has_real = state.has_real || later.has_real;
  }

  static std::array<Datum, 6> save(const State& state) {
    return {Datum::of_integer(state.count),          Datum::of_integer(state.integers.low),
            Datum::of_integer(state.integers.wraps), real_or_null(state.reals.sum),
            real_or_null(state.reals.error),         Datum::of_integer(state.has_real ? 1 : 0)};
  }

  static State load(std::span<const Vector> columns, std::uint32_t row) {
    return {.count = integer_at(columns[0], row),
            .integers = WideSum::load(columns.subspan(1), row),
            .reals = CompensatedSum::load(columns.subspan(3), row),
            .has_real = integer_at(columns[5], row) != 0};
  }

  Datum result(const State& state) const {
    if (!state.has_real) return integer_result(function, state.count, state.integers);
    CompensatedSum all = state.reals;
    all.add(state.integers);
    return real_result(function, state.count, all);
  }
};

}  // namespace

std::unique_ptr<Accumulator> make_count(const AggregateCall& call) { return accumulate_by(call, CountRule()); }

std::unique_ptr<Accumulator> make_sum(const AggregateCall& call) {
  if (call.argument_types[0] == Type::integer) return accumulate_by(call, TypedSumRule<std::int64_t>{call.function});
  if (call.argument_types[0] == Type::real) return accumulate_by(call, TypedSumRule<double>{call.function});
  return accumulate_by(call, MixedSumRule{call.function, call.encoding});
}

}  // namespace reweave::engine
