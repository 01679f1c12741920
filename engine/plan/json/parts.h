#pragma once

#include <map>

#include "engine/plan/json/field.h"
#include "engine/plan/plan.h"

// Readers for the parts that operations are made of.

namespace reweave::engine::plan_file {

using Columns = std::vector<OutputColumn>;
using ParameterTypes = std::map<ParameterSlot, Type>;

Type read_type(const PlanField& field);
Value read_value(const PlanField& field);
SortKey read_sort_key(const PlanField& field);
Key read_key(const PlanField& field);
JoinKey read_join_key(const PlanField& field);

/// A position that must lie among `columns`.
ColumnIndex read_column(const PlanField& field, const Columns& columns);

Expr read_expr(const PlanField& field, const Columns& columns, const ParameterTypes& parameters);
AggregateCall read_aggregate_call(const PlanField& field, AggregatePhase phase, const Columns& columns);
WindowCall read_window_call(const PlanField& field, const Columns& columns);

}  // namespace reweave::engine::plan_file
