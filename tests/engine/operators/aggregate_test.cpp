#include <gmock/gmock.h>

#include <algorithm>
#include <limits>

#include "engine/data/error.h"
#include "tests/engine/operators/support/aggregate_model.h"
#include "tests/engine/operators/support/rig.h"

namespace reweave::engine::test {
namespace {

PlanNode aggregate_node(Rig& rig, const Aggregate& aggregate, bool is_hashed, const PlanNode& input) {
  std::vector<Type> types;
  for (const Key& key : aggregate.keys) types.push_back(input.columns[key.column].type);
  for (const AggregateCall& call : aggregate.calls) {
    const std::vector<Type> columns = aggregate.phase == AggregatePhase::partial
                                          ? state_types(call.function, call.argument_types)
                                          : std::vector{result_type(call.function, call.argument_types)};
    types.append_range(columns);
  }
  return rig.node(is_hashed && !aggregate.keys.empty() ? Operation(HashAggregate{aggregate})
                                                       : Operation(StreamAggregate{aggregate}),
                  {input}, types);
}

/// A partial aggregate over each part, and a global one over their states in turn.
PlanNode in_two_phases(Rig& rig, Aggregate aggregate, bool is_hashed, std::vector<PlanNode> parts) {
  aggregate.phase = AggregatePhase::partial;
  for (PlanNode& part : parts) part = aggregate_node(rig, aggregate, is_hashed, part);
  aggregate.phase = AggregatePhase::global;
  ColumnIndex column = 0;
  for (Key& key : aggregate.keys) key.column = column++;
  for (AggregateCall& call : aggregate.calls) {
    call.filter.reset();
    call.arguments.resize(state_types(call.function, call.argument_types).size());
    for (ColumnIndex& argument : call.arguments) argument = column++;
  }
  return aggregate_node(rig, aggregate, is_hashed, rig.node(Concat(), parts, types_of(parts[0])));
}

Rows groups_by_model(const Aggregate& aggregate, const Rows& input) {
  const std::vector<SortKey> order = ascending(aggregate.keys);
  const Rows sorted = sorted_by(input, order);
  Rows groups;
  for (auto first = sorted.begin(); first != sorted.end() || (order.empty() && groups.empty());) {
    const auto end =
        std::find_if(first, sorted.end(), [&](const Row& row) { return compare_by(*first, row, order) != 0; });
    Row& group = groups.emplace_back();
    for (const Key& key : aggregate.keys) group.push_back((*first)[key.column]);
    for (const AggregateCall& call : aggregate.calls) group.push_back(aggregate_by_model(call, {first, end}));
    first = end;
  }
  return groups;
}

void expect_aggregates_like_model(Dice& dice, Rig& rig, bool is_hashed) {
  std::vector<Type> types = argument_columns(dice);
  types.insert(types.end(), {dice.type(), dice.type()});
  Sample table = dice.table(types, rig.settings().batch_rows > 50 ? 600 : 70);
  const bool is_split = dice.coin();
  Aggregate aggregate;
  for (ColumnIndex i = 0, count = dice.one_of({0, 1, 1, 2}); i < count; ++i) {
    aggregate.keys.push_back({.column = 5 + i, .collation = dice.collation()});
  }
  for (std::uint32_t count = dice.below(4); count > 0; --count) {
    AggregateCall& call = aggregate.calls.emplace_back(random_call(dice, types));
    call.distinct = !is_split && call.function >= AggregateFunction::count && call.function <= AggregateFunction::max &&
                    dice.coin();
  }
  if (!is_hashed) table.rows = sorted_by(table.rows, ascending(aggregate.keys));

  const auto middle = table.rows.begin() + dice.below(table.rows.size() + 1);
  const Rows rows = rig.run(is_split ? in_two_phases(rig, aggregate, is_hashed,
                                                     {rig.source({types, {table.rows.begin(), middle}}, dice),
                                                      rig.source({types, {middle, table.rows.end()}}, dice)})
                                     : aggregate_node(rig, aggregate, is_hashed, rig.source(table, dice)));
  const Rows expected = groups_by_model(aggregate, table.rows);
  EXPECT_EQ(is_hashed ? as_bag(rows) : rows, is_hashed ? as_bag(expected) : expected);
  EXPECT_LE(rig.most_open_files(), 1U);
}

TEST(HashAggregate, MatchesTheModelInEveryPhaseAtAnyShare) {
  const auto probes =
      for_random_cases(600, [](Dice& dice, Rig& rig) { expect_aggregates_like_model(dice, rig, true); });
  EXPECT_THAT(probes, testing::IsSupersetOf({"hash aggregate spills", "hash aggregate spills again",
                                             "hash aggregate gives up its groups", "distinct values spill",
                                             "partial aggregate passes rows through"}));
}

TEST(StreamAggregate, MatchesTheModelInEveryPhaseAndKeepsOrder) {
  const auto probes =
      for_random_cases(400, [](Dice& dice, Rig& rig) { expect_aggregates_like_model(dice, rig, false); });
  EXPECT_THAT(probes, testing::Contains("distinct values spill"));
}

TEST(HashAggregate, MatchesTheModelWhenFewGroupsHaveManyRows) {
  for_random_cases(25, [](Dice& dice, Rig& /*rig*/) {
    Rig rig;
    Sample table{.types = {Type::real, Type::integer, Type::text, Type::text, Type::integer}, .rows = Rows(500)};
    for (Row& row : table.rows) {
      for (const Type type : table.types) row.push_back(dice.value(type, row.size() == 4 ? 3 : 1000));
    }
    const AggregateCall sum_of_reals{
        .function = AggregateFunction::sum, .arguments = {0}, .argument_types = {Type::real}};
    const Aggregate aggregate{.keys = {{.column = 4}}, .calls = {sum_of_reals, random_call(dice, table.types)}};
    EXPECT_EQ(as_bag(rig.run(aggregate_node(rig, aggregate, true, rig.source(table, dice)))),
              as_bag(groups_by_model(aggregate, table.rows)));
  });
}

/// `function` over the values, each of which is a partial aggregate's whole input.
Value across_partials(AggregateFunction function, const std::vector<Value>& values) {
  Rig rig;
  Dice dice(0);
  const Type type = values[0].type();
  std::vector<PlanNode> parts;
  for (const Value& value : values) parts.push_back(rig.source({{type}, {{value}}}, dice));
  const Aggregate aggregate{.calls = {{.function = function, .arguments = {0}, .argument_types = {type}}}};
  return rig.run(in_two_phases(rig, aggregate, false, parts))[0][0];
}

TEST(Sum, OverflowsOnlyInItsFinalResult) {
  const Value most = Value::of_integer(INT64_MAX);
  const Value least = Value::of_integer(INT64_MIN);
  EXPECT_EQ(across_partials(AggregateFunction::sum, {most, most, most, least, least}),
            Value::of_integer(INT64_MAX - 2));
  EXPECT_EQ(across_partials(AggregateFunction::total, {least, least}), Value::of_real(-0x1p64));
  EXPECT_THAT([&] { across_partials(AggregateFunction::sum, {most, Value::of_integer(1)}); },
              testing::Throws<Error>(testing::Property(&Error::kind, ErrorKind::overflow)));
}

TEST(Sum, OfRealsIsTheSameInEveryOrder) {
  std::vector<double> reals{-1e15, 0.1, 0.2, 0.3, 1e15};
  do {
    std::vector<Value> values(reals.size());
    std::transform(reals.begin(), reals.end(), values.begin(), Value::of_real);
    ASSERT_EQ(across_partials(AggregateFunction::sum, values), Value::of_real(0.6));
  } while (std::next_permutation(reals.begin(), reals.end()));
}

TEST(Sum, KeepsAnInfinityAndIsNullForBoth) {
  const Value infinity = Value::of_real(std::numeric_limits<double>::infinity());
  EXPECT_EQ(across_partials(AggregateFunction::sum, {infinity, Value::of_real(1)}), infinity);
  EXPECT_EQ(across_partials(AggregateFunction::sum, {infinity, Value::of_real(-infinity.datum().real())}), Value());
}

}  // namespace
}  // namespace reweave::engine::test
