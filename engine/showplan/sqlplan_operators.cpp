#include "engine/showplan/sqlplan_operators.h"

#include <algorithm>
#include <array>
#include <limits>

#include "engine/plan/describe.h"

namespace reweave::engine::sqlplan {
namespace {

/// SQL Server shows a join that only marks its matches as a semi join.
std::string_view logical_name(JoinKind kind) {
  switch (kind) {
    case JoinKind::inner:
      return "Inner Join";
    case JoinKind::left_outer:
      return "Left Outer Join";
    case JoinKind::right_outer:
      return "Right Outer Join";
    case JoinKind::full_outer:
      return "Full Outer Join";
    case JoinKind::left_anti:
      return "Left Anti Semi Join";
    case JoinKind::right_anti:
      return "Right Anti Semi Join";
    case JoinKind::left_semi:
    case JoinKind::left_exists:
    case JoinKind::left_in:
      return "Left Semi Join";
    case JoinKind::right_semi:
    case JoinKind::right_exists:
    case JoinKind::right_in:
      break;
  }
  return "Right Semi Join";
}

std::string_view logical_name(AggregatePhase phase) {
  return phase == AggregatePhase::partial ? "Partial Aggregate" : "Aggregate";
}

std::string_view partitioning_type(Routing routing) {
  static constexpr std::array names{"Hash", "RoundRobin", "Broadcast", "Range", "Demand"};
  return names.at(static_cast<std::size_t>(routing));
}

void add_range(Element parent, std::string_view comparison, std::span<const SortKey> keys, std::span<const Expr> values,
               const TableSchema& schema) {
  parent.set("ScanType", comparison);
  Element columns = parent.add("RangeColumns");
  Element expressions = parent.add("RangeExpressions");
  for (std::size_t key = 0; key < values.size(); ++key) {
    add_column(columns, schema.columns[keys[key].column].name);
    add_scalar(expressions, values[key], {});
  }
}

void add_seek(Element parent, const Seek& seek, std::span<const SortKey> keys, const TableSchema& schema) {
  Element ranges = parent.add("SeekPredicates").add("SeekPredicateNew").add("SeekKeys");
  if (!seek.prefix.empty()) add_range(ranges.add("Prefix"), "EQ", keys, seek.prefix, schema);
  const std::span next_key = keys.subspan(seek.prefix.size());
  if (const auto& bound = seek.lowest) {
    add_range(ranges.add("StartRange"), bound->inclusive ? "GE" : "GT", next_key, {&bound->value, 1}, schema);
  }
  if (const auto& bound = seek.highest) {
    add_range(ranges.add("EndRange"), bound->inclusive ? "LE" : "LT", next_key, {&bound->value, 1}, schema);
  }
}

/// Visits one node's operation. The schema fixes the order of each element's children.
class OperatorWriter {
 public:
  OperatorWriter(Element rel_op, const PlanNode& node, const AddRelOp& add_input)
      : rel_op_(rel_op), node_(node), add_input_(add_input) {
    for (const PlanNode& input : node.inputs) {
      for (const OutputColumn& column : input.columns) names_.push_back(column.name);
    }
  }

  void operator()(const Scan& scan) {
    const TableSchema& schema = scan.table->schema();
    const std::string_view name = operator_name(node_);
    Element body = begin(name == "Table Scan" ? "TableScan" : "IndexScan", name);
    body.set("Ordered", scan.index || scan.seek);
    Element object = body.add("Object").set("Table", schema.name);
    if (schema.shadowed) object.set("Schema", "main");
    if (scan.index) object.set("Index", schema.indexes[*scan.index].name);
    if (scan.seek) add_seek(body, *scan.seek, schema.keys_of(scan.index), schema);
    for (const ColumnIndex column : scan.reads) names_.push_back(schema.columns[column].name);
    add_condition(body, "Predicate", scan.predicate);
    if (scan.partition) add_column(body.add("PartitionId"), to_string(*scan.partition));
    rel_op_.set("TableCardinality", scan.table->rows()).set("Partitioned", scan.partition.has_value());
  }

  void operator()(const ConstantScan& scan) {
    Element body = begin("ConstantScan", "Constant Scan");
    if (node_.columns.empty()) return;
    Element values = body.add("Values");
    for (const std::vector<Expr>& expressions : scan.rows) {
      const Element row = values.add("Row");
      for (const Expr& expr : expressions) add_scalar(row, expr, names_);
    }
  }

  void operator()(const Filter& filter) {
    const Element body = begin("Filter", "Filter").set("StartupExpression", false);
    add_inputs(body);
    add_condition(body, "Predicate", filter.predicate);
  }

  void operator()(const Project& project) {
    Element body = begin("ComputeScalar", "Compute Scalar");
    Element values = body.add("DefinedValues");
    for (std::size_t column = 0; column < project.expressions.size(); ++column) {
      const Element value = values.add("DefinedValue");
      add_column(value, node_.columns[column].name);
      add_scalar(value, project.expressions[column], names_);
    }
    add_inputs(body);
  }

  void operator()(const Sort& sort) {
    Element body = sort.limit ? begin("TopSort", "Sort", "TopN Sort") : begin("Sort", "Sort");
    body.set("Distinct", false);
    if (sort.limit) body.set("Rows", std::min<std::uint64_t>(*sort.limit, std::numeric_limits<std::int32_t>::max()));
    add_order(body, sort.keys, names_);
    add_inputs(body);
  }

  void operator()(const Top& top) {
    Element body = begin("Top", "Top");
    if (top.offset > 0) add_count(body.add("OffsetExpression"), top.offset);
    if (top.limit) add_count(body.add("TopExpression"), *top.limit);
    add_inputs(body);
  }

  void operator()(const Concat& /*concat*/) { add_inputs(begin("Concat", "Concatenation")); }

  void operator()(const HashJoin& join) {
    const Element body = begin("Hash", "Hash Match", logical_name(join.kind)).set("BitmapCreator", join.builds_bitmap);
    add_keys(body, "HashKeysBuild", join.keys, &JoinKey::left);
    add_keys(body, "HashKeysProbe", join.keys, &JoinKey::right, left_width());
    add_condition(body, "ProbeResidual", join.residual);
    add_inputs(body);
  }

  void operator()(const MergeJoin& join) {
    const Element body = begin("Merge", "Merge Join", logical_name(join.kind));
    add_keys(body, "InnerSideJoinColumns", join.keys, &JoinKey::right, left_width());
    add_keys(body, "OuterSideJoinColumns", join.keys, &JoinKey::left);
    add_condition(body, "Residual", join.residual);
    add_inputs(body);
  }

  void operator()(const LoopJoin& join) {
    const Element body = begin("NestedLoops", "Nested Loops", logical_name(join.kind)).set("Optimized", false);
    add_condition(body, "Predicate", join.residual);
    add_keys(body, "OuterReferences", join.bindings, &ParameterBinding::outer_column);
    add_inputs(body);
  }

  void operator()(const HashAggregate& aggregate) {
    const Element body = begin("Hash", "Hash Match", logical_name(aggregate.phase));
    add_keys(body, "HashKeysBuild", aggregate.keys, &Key::column);
    add_inputs(body);
  }

  void operator()(const StreamAggregate& aggregate) {
    const Element body = begin("StreamAggregate", "Stream Aggregate", logical_name(aggregate.phase));
    add_keys(body, "GroupBy", aggregate.keys, &Key::column);
    add_inputs(body);
  }

  void operator()(const Segment& segment) {
    Element body = begin("Segment", "Segment");
    const Element group = body.add("GroupBy");
    for (const Key& key : segment.keys) add_column(group, names_[key.column]);
    add_column(body.add("SegmentColumn"), node_.columns.back().name);
    add_inputs(body);
  }

  void operator()(const Window& window) {
    const auto ranks = [](const WindowCall& call) { return std::holds_alternative<Ranking>(call); };
    add_inputs(std::ranges::all_of(window.calls, ranks) ? begin("SequenceProject", "Sequence Project", "Compute Scalar")
                                                        : begin("WindowAggregate", "Window Aggregate"));
  }

  void operator()(const Exchange& exchange) {
    Element body = begin("Parallelism", "Parallelism", operator_name(node_));
    if (exchange.kind != ExchangeKind::gather) body.set("PartitioningType", partitioning_type(exchange.routing));
    add_keys(body, "PartitionColumns", exchange.keys, &Key::column);
    add_order(body, exchange.order, names_);
    add_inputs(body);
  }

 private:
  Element begin(const char* element, std::string_view physical, std::string_view logical) {
    return rel_op_.set("PhysicalOp", physical).set("LogicalOp", logical).add(element);
  }
  Element begin(const char* element, std::string_view name) { return begin(element, name, name); }

  std::size_t left_width() const { return node_.inputs.front().columns.size(); }

  void add_inputs(Element body) const {
    for (const PlanNode& input : node_.inputs) add_input_(body, input);
  }

  void add_condition(Element body, const char* element, const std::optional<Expr>& condition) const {
    if (condition) add_scalar(body.add(element), *condition, names_);
  }

  static void add_count(Element parent, std::uint64_t count) {
    const std::string text = std::to_string(count);
    parent.add("ScalarOperator").set("ScalarString", text).add("Const").set("ConstValue", text);
  }

  template <typename Item>
  void add_keys(Element body, const char* element, const std::vector<Item>& keys, ColumnIndex Item::* column,
                std::size_t first_column = 0) const {
    if (keys.empty()) return;
    const Element list = body.add(element);
    for (const Item& key : keys) add_column(list, names_[first_column + key.*column]);
  }

  Element rel_op_;
  const PlanNode& node_;
  const AddRelOp& add_input_;
  /// The inputs' columns side by side, or those that a scan reads.
  ColumnNames names_;
};

}  // namespace

void add_operator(Element rel_op, const PlanNode& node, const AddRelOp& add_input) {
  std::visit(OperatorWriter(rel_op, node, add_input), node.operation);
}

}  // namespace reweave::engine::sqlplan
