#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/data/large_memory.h"
#include "engine/data/vector_writer.h"
#include "engine/operators/aggregate/function/accumulator.h"

namespace reweave::engine {

/// As `VectorWriter::set` for a row's first write, but a number costs no call.
inline void write_cell(VectorWriter& writer, Type type, std::uint32_t row, const Datum& datum) {
  if (type == Type::integer && datum.kind() == Datum::Kind::integer) {
    writer.values<std::int64_t>()[row] = datum.integer();
  } else if (type == Type::real && datum.kind() == Datum::Kind::real) {
    writer.values<double>()[row] = datum.real();
  } else {
    writer.set(row, Datum(datum));
  }
}

/// The accumulator for a `Rule`, which says what one function does to one state:
/// - `State`, whose default value stands for no rows;
/// - `with_adder(arguments, action)` calls `action` with a function that adds a row to a state, and may
///   have a quicker `add_many(state, first, end, row_at)` that adds some and returns the first that it left;
/// - `combine(state, later)` takes in a state of rows that come later;
/// - `save(state)` gives an array of data for the state columns, and `load(columns, row)` reads them back;
/// - `result(state)`;
/// - `heap_bytes(state)`, only if a state can own memory;
/// - `grows`, only if a state takes more memory with each row.
template <typename Rule>
class RuleAccumulator final : public Accumulator {
 public:
  RuleAccumulator(const AggregateCall& call, Rule rule) : call_(call), rule_(rule) {}

  void grow(std::uint32_t groups, std::uint32_t capacity) override {
    if (groups > states_.capacity()) states_.reserve(capacity);
    states_.resize(groups);
  }

  void forget(std::uint32_t count) override {
    states_.erase(states_.begin(), states_.begin() + count);
    forgotten_ += count;
    heap_bytes_ = 0;
    if constexpr (owns_memory) {
      for (const State& state : states_) heap_bytes_ += Rule::heap_bytes(state);
    }
  }

  void add(std::span<const Vector> arguments, const Grouping& grouping) override {
    rule_.with_adder(arguments, [this, &grouping](auto add_row) { this->update(grouping, add_row); });
  }

  void merge(std::span<const Vector> states, const Grouping& grouping) override {
    update(grouping, [&](State& state, std::size_t row) {
      rule_.combine(state, rule_.load(states, static_cast<std::uint32_t>(row)));
    });
  }

  Vector results(std::uint32_t first, std::uint32_t count) const override {
    const Type type = result_type(call_.function, call_.argument_types);
    VectorWriter writer(type, count);
    for (std::uint32_t i = 0; i < count; ++i) write_cell(writer, type, i, rule_.result(states_[first + i]));
    return std::move(writer).finish();
  }

  void append_states(std::uint32_t first, std::uint32_t count, std::vector<Vector>& columns) const override {
    const std::vector<Type> types = state_types(call_.function, call_.argument_types);
    const auto append = [&](auto column) {
      const Type type = types[column];
      VectorWriter writer(type, count);
      for (std::uint32_t i = 0; i < count; ++i)
        write_cell(writer, type, i, std::get<column>(rule_.save(states_[first + i])));
      columns.push_back(std::move(writer).finish());
    };
    // With a constant column, only that part of each state is read.
    [&]<std::size_t... column>(std::index_sequence<column...>) {
      (append(std::integral_constant<std::size_t, column>()), ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(rule_.save(back_))>>());
  }

  Vector slide(std::span<const GroupRange> ranges) override {
    const Type type = result_type(call_.function, call_.argument_types);
    VectorWriter writer(type, static_cast<std::uint32_t>(ranges.size()));
    for (std::uint32_t i = 0; i < ranges.size(); ++i) {
      slide_to(ranges[i]);
      if (ranges[i].first == back_range_.first) {
        write_cell(writer, type, i, rule_.result(back_));
        continue;
      }
      State whole = state_of(ranges[i].first);
      rule_.combine(whole, back_);
      write_cell(writer, type, i, rule_.result(whole));
    }
    return std::move(writer).finish();
  }

  std::uint64_t bytes_per_group() const override { return sizeof(State); }
  std::uint64_t bytes() const override { return states_.size() * sizeof(State) + heap_bytes_; }

 private:
  using State = typename Rule::State;
  static constexpr bool owns_memory = requires(const State& state) { Rule::heap_bytes(state); };

  /// Calls `change`, and counts the memory that `state` gains by it.
  template <typename Change>
  void metered(const State& state, Change change) {
    if constexpr (owns_memory) heap_bytes_ -= Rule::heap_bytes(state);
    change();
    if constexpr (owns_memory) heap_bytes_ += Rule::heap_bytes(state);
  }

  template <typename Change>
  void update(const Grouping& grouping, Change change) {
    State* states = states_.data();
    if (const auto* each = std::get_if<Selection>(&grouping)) {
      const Selection groups = *each;
      for (std::size_t row = 0; row < groups.size(); ++row) {
        State& state = states[groups[row]];
        metered(state, [&] { change(state, row); });
      }
    } else if (const auto* runs = std::get_if<Runs>(&grouping)) {
      update_stretches(states + runs->first_group, runs->bounds, change, [](std::size_t row) { return row; });
    } else {
      const auto& clusters = std::get<Clusters>(grouping);
      update_stretches(states, clusters.bounds, change,
                       [rows = clusters.rows.data()](std::size_t i) { return std::size_t{rows[i]}; });
    }
  }

  template <typename Change, typename RowAt>
  void update_stretches(State* states, Selection bounds, Change change, RowAt row_at) {
    for (std::size_t group = 0; group + 1 < bounds.size(); ++group) {
      metered(states[group], [&] { update_stretch(states[group], bounds[group], bounds[group + 1], change, row_at); });
    }
  }

  template <typename Change, typename RowAt>
  static void update_stretch(State& stored, std::size_t first, std::size_t end, Change change, RowAt row_at) {
    if constexpr (requires { change.add_many(stored, first, end, row_at); }) {
      first = change.add_many(stored, first, end, row_at);
    }
    // A local state stays in registers.
    State state = std::move(stored);
    for (; first < end; ++first) change(state, row_at(first));
    stored = std::move(state);
  }

  State& state_of(std::uint64_t group) { return states_[group - forgotten_]; }

  /// A queue made of two stacks. `back_` combines the groups of `back_range_`; each state from the range's start up to
  /// those combines its own group and the rest before them. So no function needs an inverse.
  /// States that grow would take quadratic memory that way, and start afresh instead.
  void slide_to(GroupRange range) {
    constexpr bool grows = requires { Rule::grows; };
    if (range.first >= back_range_.end || (grows && range.first > back_range_.first)) {
      back_ = State();
      back_range_ = {.first = range.first, .end = range.first};
    } else if (range.first > back_range_.first) {
      for (std::uint64_t group = back_range_.end - 1; group > range.first; --group) {
        rule_.combine(state_of(group - 1), state_of(group));
      }
      back_ = State();
      back_range_.first = back_range_.end;
    }
    for (; back_range_.end < range.end; ++back_range_.end) rule_.combine(back_, state_of(back_range_.end));
  }

  const AggregateCall& call_;
  Rule rule_;
  LargeVector<State> states_;
  std::uint64_t heap_bytes_ = 0;
  std::uint64_t forgotten_ = 0;
  State back_{};
  GroupRange back_range_;
};

template <typename Rule>
std::unique_ptr<Accumulator> accumulate_by(const AggregateCall& call, Rule rule) {
  return std::make_unique<RuleAccumulator<Rule>>(call, rule);
}

}  // namespace reweave::engine
