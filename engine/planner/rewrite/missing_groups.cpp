#include "engine/planner/rewrite/missing_groups.h"

namespace reweave::engine::logical {
namespace {

Value result_for_missing_group(const AggregateCall& call, MissingGroup missing) {
  switch (call.function) {
    case AggregateFunction::count_rows:
      return Value::of_integer(missing == MissingGroup::one_row_of_nulls && !call.filter ? 1 : 0);
    case AggregateFunction::count:
      return Value::of_integer(0);
    case AggregateFunction::total:
      return Value::of_real(0);
    default:
      return {};
  }
}

}  // namespace

std::vector<Definition> fill_in_missing_groups(Query& query, Aggregate& aggregate, MissingGroup missing) {
  std::vector<Definition> definitions;
  for (Computed<AggregateCall>& each : aggregate.calls) {
    const Value fallback = result_for_missing_group(each.call, missing);
    if (fallback.is_null()) continue;
    const Column column = query.columns[each.id];
    const ColumnId old_id = std::exchange(each.id, query.add_column(column.label, column.type));
    definitions.push_back(
        {old_id, Expr::call(Function::coalesce, {Expr::column(each.id, column.type), Expr::literal(fallback)})});
  }
  return definitions;
}

}  // namespace reweave::engine::logical
