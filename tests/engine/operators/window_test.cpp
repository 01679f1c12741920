#include <gmock/gmock.h>

#include <algorithm>

#include "engine/expr/scalar/sqlite_call.h"
#include "tests/engine/operators/support/aggregate_model.h"
#include "tests/engine/operators/support/rig.h"

namespace reweave::engine::test {
namespace {

std::int64_t random_distance(Dice& dice) {
  return dice.one_of<std::int64_t>({-INT64_MAX, -9, -2, -1, 0, 0, 1, 3, 9, INT64_MAX});
}

WindowCall random_window_call(Dice& dice, const std::vector<Type>& types) {
  const std::uint32_t kind = dice.below(5);
  if (kind == 0) return dice.one_of({Ranking::row_number, Ranking::rank, Ranking::dense_rank});
  if (kind == 1) {
    const std::int64_t distance = random_distance(dice);
    return dice.coin() ? Shift{.value = 0, .rows_later = distance}
                       : Shift{.value = 2, .rows_later = distance, .fallback = 3};
  }
  Frame frame{.last = std::nullopt, .includes_peers = dice.below(3) == 0};
  if (dice.below(3) > 0) frame.first = frame.includes_peers ? 0 : random_distance(dice);
  if (dice.below(3) > 0) frame.last = frame.includes_peers ? 0 : random_distance(dice);
  return FramedAggregate{.call = random_call(dice, types), .frame = frame};
}

Type window_call_type(const WindowCall& call, const std::vector<Type>& types) {
  if (const auto* shift = std::get_if<Shift>(&call)) return types[shift->value];
  const auto* framed = std::get_if<FramedAggregate>(&call);
  return framed != nullptr ? result_type(framed->call.function, framed->call.argument_types) : Type::integer;
}

Value window_by_model(const WindowCall& call, std::span<const Row> partition, std::int64_t row,
                      std::span<const SortKey> order) {
  const std::int64_t size = std::ssize(partition);
  std::int64_t earlier = 0;
  std::int64_t earlier_values = 0;
  std::int64_t not_later = 0;
  for (std::int64_t i = 0; i < size; ++i) {
    const int place = compare_by(partition[i], partition[row], order);
    earlier += place < 0;
    earlier_values += place < 0 && compare_by(partition[i], partition[i + 1], order) != 0;
    not_later += place <= 0;
  }
  const auto moved_by = [&](std::int64_t distance) { return row + std::clamp(distance, -size - 1, size); };

  if (const auto* ranking = std::get_if<Ranking>(&call)) {
    return Value::of_integer(1 + (*ranking == Ranking::row_number ? row
                                  : *ranking == Ranking::rank     ? earlier
                                                                  : earlier_values));
  }
  if (const auto* shift = std::get_if<Shift>(&call)) {
    const std::int64_t source = moved_by(shift->rows_later);
    if (source >= 0 && source < size) return partition[source][shift->value];
    return shift->fallback ? partition[row][*shift->fallback] : Value();
  }
  const auto& [aggregate, frame] = std::get<FramedAggregate>(call);
  std::int64_t first = 0;
  std::int64_t end = size;
  if (frame.first) first = std::max(first, frame.includes_peers ? earlier : moved_by(*frame.first));
  if (frame.last) end = std::min(end, frame.includes_peers ? not_later : moved_by(*frame.last) + 1);
  const Value value =
      aggregate_by_model(aggregate, first < end ? partition.subspan(first, end - first) : partition.first(0));
  const bool is_empty_concat = aggregate.function == AggregateFunction::group_concat && value == Value::of_text("");
  return is_empty_concat && window_concat_drops_empty_text() ? Value() : value;
}

/// Appends a segment for each list of keys, and then the window.
PlanNode window_plan(Rig& rig, PlanNode plan, const std::vector<std::vector<Key>>& segments,
                     const std::vector<WindowCall>& calls) {
  std::vector<Type> types = types_of(plan);
  Window window{.partition_start = static_cast<ColumnIndex>(types.size()), .calls = calls};
  if (segments.size() > 1) window.peers_start = window.partition_start + 1;
  for (const std::vector<Key>& keys : segments) {
    types.push_back(Type::integer);
    plan = rig.node(Segment{keys}, {plan}, types);
  }
  for (const WindowCall& call : calls) types.push_back(window_call_type(call, types));
  return rig.node(window, {plan}, types);
}

TEST(Window, MatchesTheModelForEveryFunctionAndFrame) {
  const auto probes = for_random_cases(700, [](Dice& dice, Rig& rig) {
    std::vector<Type> types = argument_columns(dice);
    types.insert(types.end(), {dice.type(), dice.type()});
    std::vector<Key> partition_keys;
    if (dice.below(3) > 0) partition_keys.push_back({.column = 5, .collation = dice.collation()});
    std::vector<Key> all_keys = partition_keys;
    all_keys.push_back({.column = 6, .collation = dice.collation()});
    const std::vector<SortKey> order = ascending(all_keys);
    const Rows rows = sorted_by(dice.table(types, 40).rows, order);
    const std::vector<WindowCall> calls{random_window_call(dice, types), random_window_call(dice, types)};

    Rows expected;
    for (auto first = rows.begin(), end = first; first != rows.end(); first = end) {
      while (end != rows.end() && compare_by(*first, *end, ascending(partition_keys)) == 0) ++end;
      for (auto at = first; at != end; ++at) {
        Row& row = expected.emplace_back(*at);
        row.push_back(Value::of_integer(at == first));
        row.push_back(Value::of_integer(at == first || compare_by(at[-1], *at, order) != 0));
        for (const WindowCall& call : calls) row.push_back(window_by_model(call, {first, end}, at - first, order));
      }
    }
    EXPECT_EQ(rig.run(window_plan(rig, rig.source({types, rows}, dice), {partition_keys, all_keys}, calls)), expected);
  });
  EXPECT_THAT(probes, testing::Contains("waiting rows spill"));
}

TEST(Window, ReadsNoFurtherThanItsCallsLookAhead) {
  Rig rig(1);
  std::size_t rows_read = 0;
  const PlanNode endless = rig.source({Type::integer}, [&](std::size_t index) {
    rows_read = index + 1;
    return Batch{.columns = {integers(0, 1, std::identity())}, .rows = 1};
  });
  const FramedAggregate count_ahead{.frame = {.last = 2, .includes_peers = false}};
  const PlanNode plan = window_plan(rig, endless, {{}}, {Ranking::row_number, Shift{.rows_later = 3}, count_ahead});
  std::size_t rows_output = 0;
  rig.drain(*rig.instantiate(plan), [&](const Batch& /*batch*/) { return ++rows_output < 10; });
  EXPECT_EQ(rows_read, 13U);
}

}  // namespace
}  // namespace reweave::engine::test
