#include "tests/engine/operators/support/aggregate_model.h"

#include <algorithm>

#include "engine/expr/conversion.h"

namespace reweave::engine::test {
namespace {

using enum AggregateFunction;
using RowList = std::vector<const Row*>;

bool passes_filter(const AggregateCall& call, const Row& row) {
  return !call.filter || is_true(row[*call.filter].datum());
}

/// Those that pass the filter and whose `argument` is not NULL, nor a repeat under DISTINCT.
RowList rows_that_count(const AggregateCall& call, std::span<const Row> rows, ColumnIndex argument) {
  RowList counted;
  for (const Row& row : rows) {
    const auto repeats = [&](const Row* other) {
      return compare((*other)[argument].datum(), row[argument].datum(), call.collation) == 0;
    };
    if (!passes_filter(call, row) || row[argument].is_null()) continue;
    if (!call.distinct || std::none_of(counted.begin(), counted.end(), repeats)) counted.push_back(&row);
  }
  return counted;
}

Value add_up(const AggregateCall& call, const RowList& rows) {
  double all = 0;
  bool is_whole = true;
  for (const Row* row : rows) {
    const Datum number = to_summand((*row)[call.arguments[0]].datum());
    all += to_real(number);
    is_whole = is_whole && number.kind() == Datum::Kind::integer;
  }
  if (call.function == total) return Value::of_real(all);
  if (rows.empty()) return {};
  if (call.function == avg) return Value::of_real(all / static_cast<double>(rows.size()));
  return is_whole ? Value::of_integer(static_cast<std::int64_t>(all)) : Value::of_real(all);
}

Value concatenate(const AggregateCall& call, const RowList& rows) {
  std::string text;
  for (const Row* row : rows) {
    if (row != rows[0]) text += to_text((*row)[call.arguments[1]].datum());
    text += to_text((*row)[call.arguments[0]].datum());
  }
  return rows.empty() ? Value() : Value::of_text(text);
}

Value pick(const AggregateCall& call, std::span<const Row> rows) {
  const ColumnIndex argument = call.arguments.back();
  const RowList counted = rows_that_count(call, rows, argument);
  if (counted.empty()) return call.arguments.size() == 1 || rows.empty() ? Value() : rows.back()[call.arguments[0]];
  const int sign = call.function == min || call.function == value_at_min ? 1 : -1;
  const Row* best = *std::min_element(counted.begin(), counted.end(), [&](const Row* a, const Row* b) {
    return sign * compare((*a)[argument].datum(), (*b)[argument].datum(), call.collation) < 0;
  });
  return (*best)[call.arguments[0]];
}

}  // namespace

std::vector<Type> argument_columns(Dice& dice) {
  return {dice.type(), dice.type(), Type::text, Type::text, Type::integer};
}

AggregateCall random_call(Dice& dice, const std::vector<Type>& types) {
  AggregateCall call{.function = dice.one_of({count_rows, count, sum, total, avg, min, max, group_concat, any_value,
                                              value_at_min, value_at_max}),
                     .arguments = {dice.below(2)},
                     .collation = dice.collation()};
  if (call.function == count_rows) call.arguments = {};
  if (call.function == group_concat) call.arguments = {2, 3};
  if (call.function == value_at_min || call.function == value_at_max) call.arguments = {0, 1};
  for (const ColumnIndex column : call.arguments) call.argument_types.push_back(types[column]);
  if (call.function != any_value && dice.below(4) == 0) call.filter = 4;
  return call;
}

Value aggregate_by_model(const AggregateCall& call, std::span<const Row> rows) {
  if (call.function == count_rows) {
    return Value::of_integer(
        std::count_if(rows.begin(), rows.end(), [&](const Row& row) { return passes_filter(call, row); }));
  }
  if (call.function == any_value) return rows.empty() ? Value() : rows[0][call.arguments[0]];
  const RowList counted = rows_that_count(call, rows, call.arguments[0]);
  if (call.function == count) return Value::of_integer(std::ssize(counted));
  if (call.function == sum || call.function == total || call.function == avg) return add_up(call, counted);
  return call.function == group_concat ? concatenate(call, counted) : pick(call, rows);
}

}  // namespace reweave::engine::test
