#include <algorithm>
#include <format>

#include "engine/plan/check/checks.h"
#include "engine/plan/columns.h"
#include "engine/plan/join_kind.h"
#include "engine/plan/names.h"
#include "engine/plan/overloaded.h"

namespace reweave::engine {
namespace {

std::size_t arguments_of(AggregateFunction function) {
  if (function == AggregateFunction::count_rows) return 0;
  const bool takes_two = function == AggregateFunction::group_concat || function == AggregateFunction::value_at_min ||
                         function == AggregateFunction::value_at_max;
  return takes_two ? 2 : 1;
}

std::vector<Expr> bounds_of(const Scan& scan) {
  std::vector<Expr> bounds;
  if (scan.seek) bounds = scan.seek->prefix;
  if (scan.seek && scan.seek->lowest) bounds.push_back(scan.seek->lowest->value);
  if (scan.seek && scan.seek->highest) bounds.push_back(scan.seek->highest->value);
  if (scan.partition) bounds.push_back(*scan.partition);
  return bounds;
}

class OperationCheck {
 public:
  OperationCheck(const PlanNode& node, Faults& faults) : node_(node), faults_(faults) {}

  void operator()(const Scan& scan) {
    if (!require(scan.table != nullptr, "has no table")) return;
    const TableSchema& schema = scan.table->schema();
    if (!require(!scan.index || *scan.index < schema.indexes.size(), "names an index that its table lacks")) return;
    const auto exists = [&](ColumnIndex column) { return column < schema.columns.size(); };
    if (!require(std::ranges::all_of(scan.reads, exists), "reads a column that its table lacks")) return;
    if (scan.seek) {
      require(scan.seek->keys_searched() <= schema.keys_of(scan.index).size(), "seeks on more keys than its index has");
    }
    if (scan.partition) {
      require(scan.table->partitioning().has_value(), "reads a partition of a table that is not partitioned");
      require(scan.partition->type() == Type::integer, "has a partition number that is not an integer");
    }
    for (const Expr& bound : bounds_of(scan)) check_expr(bound, {});
    const Columns read = read_columns(scan);
    if (scan.predicate) check_expr(*scan.predicate, read);
    for (const BitmapTest& test : scan.bitmaps) {
      for (const ColumnIndex column : test.columns) check_position(column, read, "bitmap key");
    }
  }

  void operator()(const ConstantScan& scan) {
    for (const std::vector<Expr>& row : scan.rows) {
      for (const Expr& value : row) check_expr(value, {});
      if (!require(std::ranges::equal(row, scan.rows[0], {}, &Expr::type, &Expr::type),
                   "has rows that differ in their number of columns or their types")) {
        return;
      }
    }
  }

  void operator()(const Filter& filter) { check_expr(filter.predicate, input()); }

  void operator()(const Project& project) {
    for (const Expr& expr : project.expressions) check_expr(expr, input());
  }

  void operator()(const Sort& sort) {
    require(!sort.keys.empty(), "has no keys");
    check_keys(sort.keys, "sort key");
  }

  void operator()(const Top& /*top*/) {}

  void operator()(const Concat& /*concat*/) {
    const auto has_first_types = [&](const PlanNode& each) {
      return std::ranges::equal(each.columns, input(), {}, &OutputColumn::type, &OutputColumn::type);
    };
    require(std::ranges::all_of(node_.inputs, has_first_types),
            "has inputs that differ in their number of columns or their types");
  }

  void operator()(const HashJoin& join) {
    check_join(join, join.kind != JoinKind::left_in);
    require(join.kind != JoinKind::right_in || (join.keys.size() == 1 && !join.keys[0].nulls_match && !join.residual),
            "is a right_in join, which needs exactly one key, compared by =, and no residual");
  }

  void operator()(const MergeJoin& join) {
    check_join(join, merge_join_runs(join.kind));
    require(!join.keys.empty(), "has no keys");
  }

  void operator()(const LoopJoin& join) {
    check_join(join, loop_join_runs(join.kind));
    require(join.keys.empty(), "has keys; a loop join takes only a residual");
    for (const ParameterBinding& binding : join.bindings) check_position(binding.outer_column, input(), "binding");
  }

  void operator()(const HashAggregate& aggregate) {
    require(!aggregate.keys.empty(), "has no keys; use a stream_aggregate");
    check_aggregate(aggregate);
  }

  void operator()(const StreamAggregate& aggregate) { check_aggregate(aggregate); }
  void operator()(const Segment& segment) { check_keys(segment.keys, "key"); }

  void operator()(const Window& window) {
    check_segment_flag(window.partition_start);
    if (window.peers_start) check_segment_flag(*window.peers_start);
    require(window.peers_start || std::ranges::none_of(window.calls, depends_on_ties),
            "has a call that depends on ties, but no peers_start");
    for (const WindowCall& call : window.calls) {
      match(
          call, [](Ranking) {}, [&](const Shift& shift) { check_shift(shift); },
          [&](const FramedAggregate& framed) { check_framed(framed); });
    }
  }

  void operator()(const Exchange& exchange) {
    check_keys(exchange.keys, "routing key");
    check_keys(exchange.order, "order key");
    if (exchange.kind == ExchangeKind::gather) return;
    require(exchange.routing != Routing::hash || !exchange.keys.empty(), "routes by hash but has no keys");
    require(exchange.routing != Routing::demand || exchange.kind == ExchangeKind::distribute,
            "routes by demand, which only a distribute can");
    if (exchange.routing != Routing::range ||
        !require(exchange.keys.size() == 1, "routes by range, which takes one key")) {
      return;
    }
    const auto is_less = [&](const Value& a, const Value& b) {
      return compare(a.datum(), b.datum(), exchange.keys[0].collation) < 0;
    };
    require(std::ranges::is_sorted(exchange.boundaries, is_less), "has boundaries that do not ascend");
  }

 private:
  using Columns = std::vector<OutputColumn>;

  const Columns& input() const { return node_.inputs[0].columns; }

  bool require(bool holds, const char* fault) {
    if (!holds) faults_.add(node_, fault);
    return holds;
  }

  bool check_position(ColumnIndex column, const Columns& columns, std::string_view role) {
    if (column < columns.size()) return true;
    faults_.add(node_, std::format("has column {} in its {}, but there are {} to read", column, role, columns.size()));
    return false;
  }

  void check_column(ColumnIndex column, Type type, const Columns& columns, std::string_view role) {
    if (!check_position(column, columns, role) || columns[column].type == type) return;
    faults_.add(node_, std::format("needs {} for its {}, but column {} is {}", name_of(type), role, column,
                                   name_of(columns[column].type)));
  }

  template <typename AnyKey>
  void check_keys(const std::vector<AnyKey>& keys, std::string_view role) {
    for (const AnyKey& key : keys) check_position(key.column, input(), role);
  }

  void check_expr(const Expr& expr, const Columns& columns) {
    for_each_leaf(expr, [&](const Expr& leaf) {
      if (leaf.is_column()) check_column(leaf.column_index(), leaf.type(), columns, "expression");
    });
  }

  void check_join(const Join& join, bool runs_kind) {
    if (!runs_kind) faults_.add(node_, std::format("cannot run a {} join", name_of(join.kind)));
    for (const JoinKey& key : join.keys) {
      if (check_position(key.left, input(), "left key")) {
        check_column(key.right, input()[key.left].type, node_.inputs[1].columns, "right key");
      }
    }
    if (join.residual) check_expr(*join.residual, paired_columns(node_));
    const Columns offered = offered_columns(node_);
    for (const ColumnIndex output : join.outputs) check_position(output, offered, "outputs");
  }

  void check_aggregate(const Aggregate& aggregate) {
    check_keys(aggregate.keys, "group key");
    for (const AggregateCall& call : aggregate.calls) check_call(call, aggregate.phase);
  }

  void check_call(const AggregateCall& call, AggregatePhase phase) {
    const auto check_count = [&](std::size_t given, std::size_t wanted, std::string_view what) {
      if (given == wanted) return true;
      faults_.add(node_, std::format("gives {} {} {}, but it takes {}", name_of(call.function), given, what, wanted));
      return false;
    };
    if (!check_count(call.argument_types.size(), arguments_of(call.function), "arguments")) return;
    const bool is_global = phase == AggregatePhase::global;
    const std::vector<Type> types = is_global ? state_types(call.function, call.argument_types) : call.argument_types;
    if (!check_count(call.arguments.size(), types.size(), is_global ? "state columns" : "arguments")) return;
    for (std::size_t i = 0; i < types.size(); ++i) check_column(call.arguments[i], types[i], input(), "argument");
    require(call.function != AggregateFunction::group_concat || call.argument_types.back() == Type::text,
            "gives group_concat a separator that is not text");
    require(!call.distinct || (phase == AggregatePhase::complete && !call.arguments.empty()),
            "has a DISTINCT call, which needs an argument and the complete phase");
    require(!call.filter || !is_global, "filters a call in the global phase");
    require(!call.filter || call.function < AggregateFunction::any_value, "filters the choice of a bare column");
    if (call.filter) check_column(*call.filter, Type::integer, input(), "filter");
  }

  void check_segment_flag(ColumnIndex column) {
    for (const PlanNode* below = &node_.inputs[0]; std::holds_alternative<Segment>(below->operation);
         below = &below->inputs[0]) {
      if (column == below->inputs[0].columns.size()) return;
    }
    faults_.add(node_, std::format("takes column {} for a flag, but no segment directly below it adds that", column));
  }

  void check_shift(const Shift& shift) {
    if (check_position(shift.value, input(), "argument") && shift.fallback) {
      check_column(*shift.fallback, input()[shift.value].type, input(), "fallback");
    }
  }

  void check_framed(const FramedAggregate& framed) {
    check_call(framed.call, AggregatePhase::complete);
    require(!framed.call.distinct, "has a DISTINCT call, which a window cannot run");
    const Frame& frame = framed.frame;
    require(!frame.includes_peers || (frame.first.value_or(0) == 0 && frame.last.value_or(0) == 0),
            "has a frame that includes peers, so its bounds must be 0 or absent");
  }

  const PlanNode& node_;
  Faults& faults_;
};

}  // namespace

void check_arity(const PlanNode& node, Faults& faults) {
  const bool is_leaf =
      std::holds_alternative<Scan>(node.operation) || std::holds_alternative<ConstantScan>(node.operation);
  const std::size_t wanted = is_leaf ? 0 : (as_join(node) ? 2 : 1);
  if (std::holds_alternative<Concat>(node.operation) ? node.inputs.empty() : node.inputs.size() != wanted) {
    faults.add(node, std::format("has {} inputs, but needs {}", node.inputs.size(), wanted));
  }
}

void check_operation(const PlanNode& node, Faults& faults) { std::visit(OperationCheck(node, faults), node.operation); }

std::vector<Expr> expressions_of(const PlanNode& node) {
  std::vector<Expr> found;
  if (const Join* join = as_join(node); join && join->residual) found.push_back(*join->residual);
  match(
      node.operation,
      [&](const Scan& scan) {
        found = bounds_of(scan);
        if (scan.predicate) found.push_back(*scan.predicate);
      },
      [&](const ConstantScan& scan) {
        for (const std::vector<Expr>& row : scan.rows) found.append_range(row);
      },
      [&](const Filter& filter) { found = {filter.predicate}; },
      [&](const Project& project) { found = project.expressions; }, [](const auto&) {});
  return found;
}

}  // namespace reweave::engine
