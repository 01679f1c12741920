#include "engine/operators/aggregate/function/picks.h"

#include <array>
#include <optional>
#include <string>

#include "engine/data/error.h"
#include "engine/data/value.h"
#include "engine/expr/conversion.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/operators/aggregate/function/rule_accumulator.h"

namespace reweave::engine {

namespace {

/// What a string of this size or capacity takes beyond its own object.
std::uint64_t string_heap_bytes(std::size_t size) {
  constexpr std::size_t allocation_overhead = 16;
  return size <= std::string().capacity() ? 0 : size + allocation_overhead;
}

std::uint64_t value_heap_bytes(const Value& value) {
  return value.datum().has_bytes() ? string_heap_bytes(value.datum().bytes().size()) : 0;
}

Datum datum_of(std::int64_t value) { return Datum::of_integer(value); }
Datum datum_of(double value) { return Datum::of_real(value); }

/// min() or max() of integers or reals.
template <typename Number, typename Better>
struct NumberExtremeRule {
  struct State {
    Number best = 0;
    bool exists = false;
  };

  static void with_adder(std::span<const Vector> arguments, auto action) {
    action([values = arguments[0].values<Number>(), nulls = arguments[0].nulls()](State& state, std::size_t row) {
      combine(state, {.best = values[row], .exists = nulls == nullptr || nulls[row] == 0});
    });
  }

  static void combine(State& state, const State& later) {
    if (!later.exists) return;
    const Number so_far = state.exists ? state.best : later.best;
    state = {.best = Better()(later.best, so_far) ? later.best : so_far, .exists = true};
  }

  static std::array<Datum, 1> save(const State& state) { return {result(state)}; }

  static State load(std::span<const Vector> columns, std::uint32_t row) {
    return {.best = columns[0].values<Number>()[row], .exists = !columns[0].is_null(row)};
  }

  static Datum result(const State& state) { return state.exists ? datum_of(state.best) : Datum{}; }
};

/// Which of two values min() or max() prefers. Any value beats NULL.
struct Preference {
  bool for_greater;
  Collation collation;

  bool operator()(const Datum& challenger, const Datum& best) const {
    if (challenger.is_null() || best.is_null()) return !challenger.is_null();
    const int order = compare(challenger, best, collation);
    return for_greater ? order > 0 : order < 0;
  }
};

/// min() or max() of any type.
struct ExtremeRule {
  using State = Value;

  struct Adder {
    Preference prefers;
    const Vector& column;

    void operator()(State& best, std::size_t row) const {
      const Datum value = column.at(static_cast<std::uint32_t>(row));
      if (prefers(value, best.datum())) best = Value(value);
    }

    /// Texts compare as they lie, mostly by their first bytes, and only the winner is copied.
    std::size_t add_many(State& best, std::size_t first, std::size_t end, auto row_at) const {
      if (column.type() != Type::text || prefers.collation != Collation::binary) return first;
      while (first < end && column.is_null(static_cast<std::uint32_t>(row_at(first)))) ++first;
      if (first == end) return end;
      const Text* texts = column.values<Text>();
      const auto find_winner = [&](auto beats) {
        const Text* winner = texts + row_at(first);
        for (std::size_t i = first + 1; i < end; ++i) {
          const auto row = static_cast<std::uint32_t>(row_at(i));
          if (!column.is_null(row) && beats(texts[row], *winner)) winner = texts + row;
        }
        return static_cast<std::size_t>(winner - texts);
      };
      (*this)(best, prefers.for_greater ? find_winner([](const Text& a, const Text& b) { return b < a; })
                                        : find_winner(std::less{}));
      return end;
    }
  };

  Preference prefers;

  void with_adder(std::span<const Vector> arguments, auto action) const { action(Adder{prefers, arguments[0]}); }

  void combine(State& best, const State& later) const {
    if (prefers(later.datum(), best.datum())) best = later;
  }

  static std::array<Datum, 1> save(const State& best) { return {best.datum()}; }
  static State load(std::span<const Vector> columns, std::uint32_t row) { return Value(columns[0].at(row)); }
  static Datum result(const State& best) { return best.datum(); }
  static std::uint64_t heap_bytes(const State& best) { return value_heap_bytes(best); }
};

/// A bare column: the value in the first row.
struct FirstRule {
  using State = std::optional<Value>;

  static void with_adder(std::span<const Vector> arguments, auto action) {
    action([arguments](State& first, std::size_t row) {
      if (!first) first = load(arguments, static_cast<std::uint32_t>(row));
    });
  }

  static void combine(State& first, const State& later) {
    if (!first) first = later;
  }

  static std::array<Datum, 1> save(const State& first) { return {result(first)}; }
  static State load(std::span<const Vector> columns, std::uint32_t row) { return Value(columns[0].at(row)); }
  static Datum result(const State& first) { return first ? first->datum() : Datum{}; }
  static std::uint64_t heap_bytes(const State& first) { return first ? value_heap_bytes(*first) : 0; }
};

/// A bare column beside min() or max(). While their argument is NULL, the latest row stands, as in SQLite.
struct ValueAtRule {
  struct Row {
    Value value;
    Value argument;
  };
  using State = std::optional<Row>;

  Preference prefers;

  bool is_beaten(const State& best, const Datum& challenger) const {
    return !best || best->argument.is_null() || prefers(challenger, best->argument.datum());
  }

  void with_adder(std::span<const Vector> arguments, auto action) const {
    action([this, arguments](State& best, std::size_t position) {
      const auto row = static_cast<std::uint32_t>(position);
      if (is_beaten(best, arguments[1].at(row))) best = load(arguments, row);
    });
  }

  void combine(State& best, const State& later) const {
    if (later && is_beaten(best, later->argument.datum())) best = later;
  }

  static std::array<Datum, 2> save(const State& best) {
    return {result(best), best ? best->argument.datum() : Datum{}};
  }

  static State load(std::span<const Vector> columns, std::uint32_t row) {
    return Row{.value = Value(columns[0].at(row)), .argument = Value(columns[1].at(row))};
  }

  static Datum result(const State& best) { return best ? best->value.datum() : Datum{}; }

  static std::uint64_t heap_bytes(const State& best) {
    return best ? value_heap_bytes(best->value) + value_heap_bytes(best->argument) : 0;
  }
};

/// Each value follows its own row's separator. The result leaves out the first, which a state must keep, since other
/// rows may yet be put before it.
struct ConcatRule {
  static constexpr bool grows = true;

  struct State {
    std::string text;
    std::optional<std::uint32_t> first_separator_size;
  };

  Encoding encoding;

  static void append(State& state, std::string_view separator, std::string_view value) {
    check_text_size(state.text.size() + separator.size() + value.size());
    if (!state.first_separator_size) state.first_separator_size = static_cast<std::uint32_t>(separator.size());
    state.text.append(separator).append(value);
  }

  void add_row(State& state, std::span<const Vector> columns, std::uint32_t row) const {
    if (columns[0].is_null(row)) return;
    const Datum value = columns[0].at(row);
    const bool is_text = value.kind() == Datum::Kind::text;
    const std::string spelt = is_text ? std::string() : to_text(value, encoding);
    append(state, columns[1].values<Text>()[row].view(), is_text ? value.bytes() : spelt);
  }

  void with_adder(std::span<const Vector> arguments, auto action) const {
    ensure(arguments[1].type() == Type::text, "group_concat takes a text separator");
    action([this, arguments](State& state, std::size_t row) {
      add_row(state, arguments, static_cast<std::uint32_t>(row));
    });
  }

  static void combine(State& state, const State& later) {
    const auto [value, separator] = save(later);
    if (!value.is_null()) append(state, separator.bytes(), value.bytes());
  }

  static std::array<Datum, 2> save(const State& state) {
    if (!state.first_separator_size) return {};
    const std::string_view text = state.text;
    return {Datum::of_text(text.substr(*state.first_separator_size)),
            Datum::of_text(text.substr(0, *state.first_separator_size))};
  }

  State load(std::span<const Vector> columns, std::uint32_t row) const {
    State state;
    add_row(state, columns, row);
    return state;
  }

  static Datum result(const State& state) { return save(state)[0]; }
  static std::uint64_t heap_bytes(const State& state) { return string_heap_bytes(state.text.capacity()); }
};

template <typename Number>
std::unique_ptr<Accumulator> make_number_extreme(const AggregateCall& call) {
  if (call.function == AggregateFunction::min) return accumulate_by(call, NumberExtremeRule<Number, std::less<>>());
  return accumulate_by(call, NumberExtremeRule<Number, std::greater<>>());
}

}  // namespace

std::unique_ptr<Accumulator> make_pick(const AggregateCall& call) {
  using enum AggregateFunction;
  const Preference prefers{.for_greater = call.function == max || call.function == value_at_max,
                           .collation = call.collation};
  if (call.function == any_value) return accumulate_by(call, FirstRule());
  if (call.function == value_at_min || call.function == value_at_max) return accumulate_by(call, ValueAtRule{prefers});
  if (call.argument_types[0] == Type::integer) return make_number_extreme<std::int64_t>(call);
  if (call.argument_types[0] == Type::real) return make_number_extreme<double>(call);
  return accumulate_by(call, ExtremeRule{prefers});
}

std::unique_ptr<Accumulator> make_group_concat(const AggregateCall& call) {
  return accumulate_by(call, ConcatRule{call.encoding});
}

}  // namespace reweave::engine
