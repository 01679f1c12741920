#include "engine/plan/columns.h"

#include "engine/plan/join_kind.h"
#include "engine/plan/names.h"
#include "engine/plan/overloaded.h"

namespace reweave::engine {
namespace {

using Columns = std::vector<OutputColumn>;

template <typename Base>
const Base* as_base(const Operation& operation) {
  return match(operation, []<typename Kind>(const Kind& each) -> const Base* {
    if constexpr (std::is_base_of_v<Base, Kind>) return &each;
    return nullptr;
  });
}

Columns columns_of_expressions(const std::vector<Expr>& expressions, const Columns& input) {
  Columns columns;
  for (const Expr& expr : expressions) {
    columns.push_back({expr.is_column() ? input[expr.column_index()].name : "expr", expr.type()});
  }
  return columns;
}

Columns columns_of_aggregate(const Aggregate& aggregate, const Columns& input) {
  Columns columns;
  for (const Key& key : aggregate.keys) columns.push_back(input[key.column]);
  for (const AggregateCall& call : aggregate.calls) {
    const std::string name(name_of(call.function));
    if (aggregate.phase != AggregatePhase::partial) {
      columns.push_back({name, result_type(call.function, call.argument_types)});
      continue;
    }
    for (const Type type : state_types(call.function, call.argument_types))
      columns.push_back({"partial " + name, type});
  }
  return columns;
}

OutputColumn column_of_window_call(const WindowCall& call, const Columns& input) {
  return match(
      call, [](Ranking ranking) { return OutputColumn{std::string(name_of(ranking)), Type::integer}; },
      [&](const Shift& shift) { return OutputColumn{shift.rows_later > 0 ? "lead" : "lag", input[shift.value].type}; },
      [](const FramedAggregate& framed) {
        return OutputColumn{std::string(name_of(framed.call.function)),
                            result_type(framed.call.function, framed.call.argument_types)};
      });
}

std::optional<ColumnOrigin> origin_in_join(const PlanNode& node, const Join& join, ColumnIndex column) {
  ColumnIndex offered = join.outputs[column];
  for (const std::size_t input : {0, 1}) {
    if (!outputs_input(join.kind, input)) continue;
    const auto width = static_cast<ColumnIndex>(node.inputs[input].columns.size());
    if (offered < width) return ColumnOrigin{input, offered};
    offered -= width;
  }
  return std::nullopt;
}

}  // namespace

const Join* as_join(const PlanNode& node) { return as_base<Join>(node.operation); }

const Aggregate* as_aggregate(const PlanNode& node) { return as_base<Aggregate>(node.operation); }

Columns paired_columns(const PlanNode& join) {
  Columns columns = join.inputs[0].columns;
  columns.append_range(join.inputs[1].columns);
  return columns;
}

Columns offered_columns(const PlanNode& join) {
  const JoinKind kind = as_join(join)->kind;
  if (outputs_input(kind, 0) && outputs_input(kind, 1)) return paired_columns(join);
  Columns columns = join.inputs[outputs_input(kind, 0) ? 0 : 1].columns;
  if (has_mark(kind)) columns.push_back({"match", Type::integer});
  return columns;
}

Columns read_columns(const Scan& scan) {
  Columns columns;
  for (const ColumnIndex read : scan.reads) {
    columns.push_back({scan.table->schema().columns[read].name, scan.table->type(read)});
  }
  return columns;
}

Columns derive_columns(const PlanNode& node) {
  if (const auto* scan = std::get_if<Scan>(&node.operation)) return read_columns(*scan);
  if (const auto* constants = std::get_if<ConstantScan>(&node.operation)) {
    return constants->rows.empty() ? node.columns : columns_of_expressions(constants->rows[0], {});
  }
  if (const Join* join = as_join(node)) {
    const Columns offered = offered_columns(node);
    Columns columns;
    for (const ColumnIndex output : join->outputs) columns.push_back(offered[output]);
    return columns;
  }
  const Columns& input = node.inputs[0].columns;
  if (const Aggregate* aggregate = as_aggregate(node)) return columns_of_aggregate(*aggregate, input);
  if (const auto* project = std::get_if<Project>(&node.operation)) {
    return columns_of_expressions(project->expressions, input);
  }
  Columns columns = input;
  if (std::holds_alternative<Segment>(node.operation)) columns.push_back({"segment", Type::integer});
  if (const auto* window = std::get_if<Window>(&node.operation)) {
    for (const WindowCall& call : window->calls) columns.push_back(column_of_window_call(call, input));
  }
  return columns;
}

std::optional<ColumnOrigin> origin_of(const PlanNode& node, ColumnIndex column) {
  if (node.inputs.empty()) return std::nullopt;
  if (const Join* join = as_join(node)) return origin_in_join(node, *join, column);
  if (const Aggregate* aggregate = as_aggregate(node)) {
    if (column >= aggregate->keys.size()) return std::nullopt;
    return ColumnOrigin{0, aggregate->keys[column].column};
  }
  if (const auto* project = std::get_if<Project>(&node.operation)) {
    const Expr& expr = project->expressions[column];
    return expr.is_column() ? std::optional(ColumnOrigin{0, expr.column_index()}) : std::nullopt;
  }
  return column < node.inputs[0].columns.size() ? std::optional(ColumnOrigin{0, column}) : std::nullopt;
}

bool depends_on_ties(const WindowCall& call) {
  return match(
      call, [](Ranking ranking) { return ranking != Ranking::row_number; }, [](const Shift&) { return false; },
      [](const FramedAggregate& framed) { return framed.frame.includes_peers; });
}

void number_nodes(Plan& plan) {
  plan.node_count = 0;
  for_each_node(plan.root, [&](PlanNode& node) { node.id = plan.node_count++; });
}

void prepare_scans(const PlanNode& root) {
  for_each_node(root, [](const PlanNode& node) {
    const auto* scan = std::get_if<Scan>(&node.operation);
    if (scan == nullptr) return;
    scan->table->prepare(scan->path_key(), scan->reads);
    const std::vector<SortKey>& keys = scan->table->schema().keys_of(scan->index);
    for (std::size_t i = 0; scan->seek && i < scan->seek->keys_searched(); ++i) {
      scan->table->prepare(scan->path_key(), {&keys[i].column, 1});
    }
  });
}

}  // namespace reweave::engine
