#include "engine/operators/aggregate/function/accumulator.h"

#include "engine/operators/aggregate/function/picks.h"
#include "engine/operators/aggregate/function/sums.h"

namespace reweave::engine {

namespace {

/// `column`, but NULL wherever `filter` is 0 or NULL.
Vector null_unless(const Vector& column, const Vector& filter) {
  std::vector<std::uint32_t> rows(column.size());
  const auto* conditions = filter.values<std::int64_t>();
  for (std::uint32_t row = 0; row < rows.size(); ++row) rows[row] = conditions[row] != 0 ? row : no_row;
  return column.gather_or_null(rows);
}

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(const AggregateCall& call) {
  using enum AggregateFunction;
  const AggregateFunction function = call.function;
  if (function == count_rows || function == count) return make_count(call);
  if (function == sum || function == total || function == avg) return make_sum(call);
  return function == group_concat ? make_group_concat(call) : make_pick(call);
}

void read_arguments(const AggregateCall& call, const Batch& batch, std::vector<Vector>& arguments) {
  arguments.clear();
  for (const ColumnIndex column : call.arguments) arguments.push_back(batch.columns[column]);
  if (!call.filter) return;
  const Vector& filter = batch.columns[*call.filter];
  if (arguments.empty()) arguments.push_back(filter);
  // Every function that takes a filter passes over a row in which this argument is NULL.
  Vector& deciding = call.function == AggregateFunction::group_concat ? arguments.front() : arguments.back();
  deciding = null_unless(deciding, filter);
}

}  // namespace reweave::engine
