#include <algorithm>
#include <format>

#include "engine/plan/check/checks.h"
#include "engine/plan/columns.h"
#include "engine/plan/json/parts.h"
#include "engine/plan/names.h"
#include "engine/plan/plan_json.h"
#include "engine/plan/validate.h"

namespace reweave::engine {
namespace plan_file {
namespace {

template <std::size_t... kinds>
Operation blank_operation(std::size_t kind, std::index_sequence<kinds...> /*all*/) {
  return std::array{Operation(std::in_place_index<kinds>)...}[kind];
}

void refuse_if(void (*check)(const PlanNode&, Faults&), const PlanNode& node) {
  Faults faults;
  check(node, faults);
  refuse_plan_with(std::move(faults).take());
}

/// What the nodes above have declared.
struct Scope {
  ParameterTypes parameters;
  /// The join that builds each bitmap, by its number in the file.
  std::map<std::uint32_t, NodeId> bitmaps;
};

/// Fills in the operation of a node whose inputs have been read.
class OperationReader {
 public:
  OperationReader(const PlanField& field, PlanNode& node, const Scope& scope, Catalog& catalog)
      : field_(field), node_(node), scope_(scope), catalog_(catalog) {}

  void operator()(Scan& scan) {
    allow({"schema", "table", "index", "parallel", "columns", "filter_columns", "seek", "partition", "predicate",
           "bitmaps"});
    const PlanField table = field_.at("table");
    scan.table = catalog_.find_table(table.text(), field_.optional("schema", [](const PlanField& name) {
      const std::optional<SchemaName> known = schema_named(name.text());
      if (!known) name.refuse(R"(the schema is "main" or "temp")");
      return *known;
    }));
    if (!scan.table) table.refuse(std::format("there is no table \"{}\"", table.text()));
    const TableSchema& schema = scan.table->schema();
    const auto found = [&](const PlanField& name, std::string_view what, std::optional<std::uint32_t> position) {
      if (!position) name.refuse(std::format("{} has no {} \"{}\"", schema.name, what, name.text()));
      return *position;
    };
    const auto read_name = [&](const PlanField& name) {
      return found(name, "column", schema.find_column(name.text()));
    };
    scan.index = field_.optional(
        "index", [&](const PlanField& name) { return found(name, "index", schema.find_index(name.text())); });
    scan.parallel = field_.flag("parallel");
    scan.reads = field_.list("columns", read_name);
    node_.columns.resize(scan.reads.size());
    for (const ColumnIndex column : field_.list("filter_columns", read_name)) scan.reads.push_back(column);
    scan.table->load(scan.reads);

    scan.seek = field_.optional("seek", [&](const PlanField& seek) { return read_seek(seek); });
    scan.partition = field_.optional("partition", over({}));
    scan.predicate = field_.optional("predicate", over(read_columns(scan)));
    scan.bitmaps = field_.list("bitmaps", [&](const PlanField& test) { return read_bitmap_test(test); });
  }

  void operator()(ConstantScan& scan) {
    allow({"rows", "types"});
    scan.rows = field_.at("rows").each([&](const PlanField& row) { return row.each(over({})); });
    for (const Type type : field_.list("types", read_type)) node_.columns.push_back({"expr", type});
  }

  void operator()(Filter& filter) {
    allow({"predicate"});
    filter.predicate = over(input())(field_.at("predicate"));
  }

  void operator()(Project& project) {
    allow({"expressions"});
    project.expressions = field_.at("expressions").each(over(input()));
  }

  void operator()(Sort& sort) {
    allow({"keys", "limit"});
    sort = {field_.list("keys", read_sort_key), field_.optional("limit", &PlanField::count)};
  }

  void operator()(Top& top) {
    allow({"limit", "offset"});
    top = {field_.optional("limit", &PlanField::count), field_.optional("offset", &PlanField::count).value_or(0)};
  }

  void operator()(Concat& /*concat*/) { allow({}); }

  void operator()(HashJoin& join) {
    allow({"kind", "keys", "residual", "outputs", "bitmap"});
    read_join(join);
    join.builds_bitmap = field_.find("bitmap").has_value();
  }

  void operator()(MergeJoin& join) {
    allow({"kind", "keys", "residual", "outputs"});
    read_join(join);
  }

  void operator()(LoopJoin& join) {
    allow({"kind", "residual", "outputs", "bindings"});
    read_join(join);
  }

  void operator()(Aggregate& aggregate) {
    allow({"phase", "keys", "calls"});
    aggregate.phase = word_or("phase", phase_names, AggregatePhase::complete);
    aggregate.keys = field_.list("keys", read_key);
    aggregate.calls = field_.list(
        "calls", [&](const PlanField& call) { return read_aggregate_call(call, aggregate.phase, input()); });
  }

  void operator()(Segment& segment) {
    allow({"keys"});
    segment.keys = field_.list("keys", read_key);
  }

  void operator()(Window& window) {
    allow({"partition_start", "peers_start", "calls"});
    window = {field_.at("partition_start").position(), field_.optional("peers_start", &PlanField::position),
              field_.list("calls", [&](const PlanField& call) { return read_window_call(call, input()); })};
  }

  void operator()(Exchange& exchange) {
    allow({"kind", "routing", "keys", "boundaries", "order"});
    exchange = {static_cast<ExchangeKind>(field_.at("kind").word(exchange_kind_names)),
                word_or("routing", routing_names, Routing::round_robin), field_.list("keys", read_key),
                field_.list("boundaries", read_value), field_.list("order", read_sort_key)};
  }

 private:
  const Columns& input() const { return node_.inputs[0].columns; }

  void allow(std::vector<std::string_view> names) const {
    names.insert(names.end(), {"operator", "inputs", "labels", "estimated_rows"});
    field_.allow_only(names);
  }

  template <typename Enum>
  Enum word_or(std::string_view name, std::span<const std::string_view> words, Enum fallback) const {
    const std::optional<PlanField> member = field_.find(name);
    return member ? static_cast<Enum>(member->word(words)) : fallback;
  }

  /// A reader of expressions over `columns`.
  std::function<Expr(const PlanField&)> over(Columns columns) const {
    return [this, columns = std::move(columns)](const PlanField& expr) {
      return read_expr(expr, columns, scope_.parameters);
    };
  }

  Seek read_seek(const PlanField& seek) const {
    seek.allow_only({"prefix", "at_least", "above", "at_most", "below"});
    const auto read_bound = [&](std::string_view inclusive, std::string_view exclusive) -> std::optional<SeekBound> {
      const std::optional<Expr> reached = seek.optional(inclusive, over({}));
      const std::optional<Expr> unreached = seek.optional(exclusive, over({}));
      if (reached && unreached) seek.refuse(std::format("it has both {} and {}", inclusive, exclusive));
      if (!reached && !unreached) return std::nullopt;
      return SeekBound{reached ? *reached : *unreached, reached.has_value()};
    };
    return {seek.list("prefix", over({})), read_bound("at_least", "above"), read_bound("at_most", "below")};
  }

  BitmapTest read_bitmap_test(const PlanField& test) const {
    test.allow_only({"bitmap", "columns"});
    const std::uint32_t number = test.at("bitmap").position();
    const auto join = scope_.bitmaps.find(number);
    if (join == scope_.bitmaps.end()) test.refuse(std::format("no hash join above builds bitmap {}", number));
    return {join->second, test.at("columns").each(&PlanField::position)};
  }

  void read_join(Join& join) const {
    join.kind = word_or("kind", join_kind_names, JoinKind::inner);
    join.keys = field_.list("keys", read_join_key);
    join.residual = field_.optional("residual", over(paired_columns(node_)));
    join.outputs = field_.at("outputs").each(&PlanField::position);
  }

  const PlanField& field_;
  PlanNode& node_;
  const Scope& scope_;
  Catalog& catalog_;
};

class PlanReader {
 public:
  explicit PlanReader(Catalog& catalog) : catalog_(catalog) {}

  Plan read(const PlanField& file) {
    file.allow_only({"version", "dop", "root"});
    if (const PlanField version = file.at("version"); version.integer() != plan_format_version) {
      version.refuse(std::format("it is {}, and this release reads {}", version.integer(), plan_format_version));
    }
    PlanNode root = read_node(file.at("root"), {});
    return {std::move(root), nodes_, parameters_, file.optional("dop", &PlanField::position)};
  }

 private:
  PlanNode read_node(const PlanField& unnamed, const Scope& scope) {
    PlanNode node{.id = nodes_++};
    const PlanField field = unnamed.renamed(std::format("node {}", node.id));
    node.operation =
        blank_operation(field.at("operator").word(operation_names), std::make_index_sequence<operation_names.size()>());
    for (const PlanField& input : field.list("inputs", std::identity())) {
      node.inputs.push_back(
          read_node(input, node.inputs.size() == 1 ? scope_of_right_input(field, node, scope) : scope));
    }
    refuse_if(check_arity, node);
    std::visit(OperationReader(field, node, scope, catalog_), node.operation);
    refuse_if(check_operation, node);
    name_columns(field, node);
    node.estimated_rows = std::max(0.0, field.optional("estimated_rows", &PlanField::real).value_or(0));
    return node;
  }

  Scope scope_of_right_input(const PlanField& field, PlanNode& node, Scope scope) {
    if (const auto number = field.optional("bitmap", &PlanField::position)) scope.bitmaps[*number] = node.id;
    auto* loop = std::get_if<LoopJoin>(&node.operation);
    if (!loop) return scope;
    const Columns& outer = node.inputs[0].columns;
    loop->bindings = field.list("bindings", [&](const PlanField& binding) {
      binding.allow_only({"parameter", "column"});
      return ParameterBinding{binding.at("parameter").position(), read_column(binding.at("column"), outer)};
    });
    for (const ParameterBinding& binding : loop->bindings) {
      scope.parameters[binding.slot] = outer[binding.outer_column].type;
      parameters_ = std::max(parameters_, binding.slot + 1);
    }
    return scope;
  }

  /// Labels are only for people, so those that an edit has left too few or too many are no fault.
  static void name_columns(const PlanField& field, PlanNode& node) {
    Columns columns = derive_columns(node);
    if (std::holds_alternative<Scan>(node.operation)) columns.resize(node.columns.size());
    const std::vector<std::string> labels = field.list("labels", &PlanField::text);
    for (std::size_t i = 0; labels.size() == columns.size() && i < labels.size(); ++i) columns[i].name = labels[i];
    node.columns = std::move(columns);
  }

  Catalog& catalog_;
  NodeId nodes_ = 0;
  std::uint32_t parameters_ = 0;
};

}  // namespace
}  // namespace plan_file

Plan plan_from_json(std::string_view text, Catalog& catalog) {
  Plan plan = plan_file::PlanReader(catalog).read(PlanField::parse(text));
  validate(plan);
  prepare_scans(plan.root);
  return plan;
}

}  // namespace reweave::engine
