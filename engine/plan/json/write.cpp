#include <boost/algorithm/hex.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/plan/columns.h"
#include "engine/plan/names.h"
#include "engine/plan/overloaded.h"
#include "engine/plan/plan_json.h"

namespace reweave::engine {
namespace {

using Written = nlohmann::ordered_json;

template <typename Items, typename Write>
Written write_each(const Items& items, Write write) {
  Written array = Written::array();
  for (const auto& item : items) array.push_back(write(item));
  return array;
}

bool is_utf8(std::string_view bytes) {
  const Written text(bytes);
  return text.dump(-1, ' ', false, Written::error_handler_t::ignore) ==
         text.dump(-1, ' ', false, Written::error_handler_t::replace);
}

Written write_value(const Value& value) {
  const Datum datum = value.datum();
  if (datum.is_null()) return nullptr;
  if (datum.kind() == Datum::Kind::integer) return datum.integer();
  if (datum.kind() == Datum::Kind::real) {
    return std::isinf(datum.real()) ? Written{{"infinity", datum.real() > 0 ? 1 : -1}} : Written(datum.real());
  }
  if (datum.kind() == Datum::Kind::text && is_utf8(datum.bytes())) return datum.bytes();
  return {
      {datum.kind() == Datum::Kind::text ? "text_hex" : "blob_hex", boost::algorithm::hex(std::string(datum.bytes()))}};
}

void write_collation(Written& object, Collation collation) {
  if (collation != Collation::binary) object["collation"] = name_of(collation);
}

void write_encoding(Written& object, Encoding encoding) {
  if (encoding != Encoding::utf8) object["encoding"] = name_of(encoding);
}

Written write_expr(const Expr& expr) {
  if (expr.is_column()) return {{"column", expr.column_index()}};
  if (expr.is_parameter()) return {{"parameter", expr.slot()}};
  if (expr.is_literal()) {
    Written value = write_value(expr.value());
    if (value.is_primitive() && expr.type() == expr.value().type()) return value;
    return {{"value", std::move(value)}, {"type", name_of(expr.type())}};
  }
  Written call{{"call", name_of(expr.function())}, {"arguments", write_each(expr.arguments(), write_expr)}};
  write_collation(call, expr.collation());
  write_encoding(call, expr.encoding());
  return call;
}

Written write_sort_key(const SortKey& key) {
  Written object{{"column", key.column}};
  if (key.descending) object["descending"] = true;
  if (key.nulls_first == key.descending) object["nulls_first"] = key.nulls_first;
  write_collation(object, key.collation);
  return object.size() == 1 ? Written(key.column) : object;
}

Written write_key(const Key& key) { return write_sort_key({.column = key.column, .collation = key.collation}); }

Written write_type(Type type) { return name_of(type); }

Written write_aggregate_call(const AggregateCall& call, AggregatePhase phase) {
  Written object{{"function", name_of(call.function)}, {"arguments", call.arguments}};
  if (phase == AggregatePhase::global) object["argument_types"] = write_each(call.argument_types, write_type);
  if (call.distinct) object["distinct"] = true;
  if (call.filter) object["filter"] = *call.filter;
  write_collation(object, call.collation);
  write_encoding(object, call.encoding);
  return object;
}

Written write_window_call(const WindowCall& call) {
  return match(
      call, [](Ranking ranking) { return Written{{"ranking", name_of(ranking)}}; },
      [](const Shift& shift) {
        Written object{{"shift", shift.value}, {"rows_later", shift.rows_later}};
        if (shift.fallback) object["fallback"] = *shift.fallback;
        return object;
      },
      [](const FramedAggregate& framed) {
        Written object = write_aggregate_call(framed.call, AggregatePhase::complete);
        if (framed.frame.first) object["first"] = *framed.frame.first;
        if (framed.frame.last) object["last"] = *framed.frame.last;
        if (framed.frame.includes_peers) object["includes_peers"] = true;
        return object;
      });
}

/// Adds an operation's fields to its node's object.
class OperationWriter {
 public:
  OperationWriter(const PlanNode& node, Written& object) : node_(node), object_(object) {}

  void operator()(const Scan& scan) {
    const TableSchema& schema = scan.table->schema();
    if (schema.shadowed) object_["schema"] = "main";
    object_["table"] = schema.name;
    if (scan.index) object_["index"] = schema.indexes[*scan.index].name;
    if (scan.parallel) object_["parallel"] = true;
    const auto name_of_column = [&](ColumnIndex column) { return schema.columns[column].name; };
    const std::span<const ColumnIndex> reads = scan.reads;
    object_["columns"] = write_each(reads.first(node_.columns.size()), name_of_column);
    add_list("filter_columns", reads.subspan(node_.columns.size()), name_of_column);
    if (scan.seek) add_seek(*scan.seek);
    add_expr("partition", scan.partition);
    add_expr("predicate", scan.predicate);
    add_list("bitmaps", scan.bitmaps,
             [](const BitmapTest& test) { return Written{{"bitmap", test.join}, {"columns", test.columns}}; });
  }

  void operator()(const ConstantScan& scan) {
    object_["rows"] = write_each(scan.rows, [](const std::vector<Expr>& row) { return write_each(row, write_expr); });
    if (scan.rows.empty())
      add_list("types", node_.columns, [](const OutputColumn& each) { return name_of(each.type); });
  }

  void operator()(const Filter& filter) { add_expr("predicate", filter.predicate); }
  void operator()(const Project& project) { object_["expressions"] = write_each(project.expressions, write_expr); }

  void operator()(const Sort& sort) {
    add_list("keys", sort.keys, write_sort_key);
    if (sort.limit) object_["limit"] = *sort.limit;
  }

  void operator()(const Top& top) {
    if (top.limit) object_["limit"] = *top.limit;
    if (top.offset != 0) object_["offset"] = top.offset;
  }

  void operator()(const Concat& /*concat*/) {}

  void operator()(const Join& join) {
    object_["kind"] = name_of(join.kind);
    add_list("keys", join.keys, [](const JoinKey& key) {
      Written object{{"left", key.left}, {"right", key.right}};
      if (key.nulls_match) object["nulls_match"] = true;
      write_collation(object, key.collation);
      return object;
    });
    add_expr("residual", join.residual);
    object_["outputs"] = join.outputs;
    if (const auto* hash = std::get_if<HashJoin>(&node_.operation); hash && hash->builds_bitmap) {
      object_["bitmap"] = node_.id;
    }
    if (const auto* loop = std::get_if<LoopJoin>(&node_.operation)) {
      add_list("bindings", loop->bindings, [](const ParameterBinding& binding) {
        return Written{{"parameter", binding.slot}, {"column", binding.outer_column}};
      });
    }
  }

  void operator()(const Aggregate& aggregate) {
    object_["phase"] = name_of(aggregate.phase);
    add_list("keys", aggregate.keys, write_key);
    add_list("calls", aggregate.calls,
             [&](const AggregateCall& call) { return write_aggregate_call(call, aggregate.phase); });
  }

  void operator()(const Segment& segment) { add_list("keys", segment.keys, write_key); }

  void operator()(const Window& window) {
    object_["partition_start"] = window.partition_start;
    if (window.peers_start) object_["peers_start"] = *window.peers_start;
    add_list("calls", window.calls, write_window_call);
  }

  void operator()(const Exchange& exchange) {
    object_["kind"] = name_of(exchange.kind);
    if (exchange.kind != ExchangeKind::gather) object_["routing"] = name_of(exchange.routing);
    add_list("keys", exchange.keys, write_key);
    add_list("boundaries", exchange.boundaries, write_value);
    add_list("order", exchange.order, write_sort_key);
  }

 private:
  template <typename Items, typename Write>
  void add_list(const char* field, const Items& items, Write write) {
    if (!items.empty()) object_[field] = write_each(items, write);
  }

  void add_expr(const char* field, const std::optional<Expr>& expr) {
    if (expr) object_[field] = write_expr(*expr);
  }

  void add_seek(const Seek& seek) {
    Written object{{"prefix", write_each(seek.prefix, write_expr)}};
    if (seek.lowest) object[seek.lowest->inclusive ? "at_least" : "above"] = write_expr(seek.lowest->value);
    if (seek.highest) object[seek.highest->inclusive ? "at_most" : "below"] = write_expr(seek.highest->value);
    object_["seek"] = std::move(object);
  }

  const PlanNode& node_;
  Written& object_;
};

/// Gives each field of a node one line, which is easier to read and edit than a line for each number.
void print_node(const PlanNode& node, const std::string& indent, std::string& text) {
  Written object{{"operator", operation_names[node.operation.index()]}};
  std::visit(OperationWriter(node, object), node.operation);
  object["labels"] = write_each(node.columns, [](const OutputColumn& column) { return column.name; });
  object["estimated_rows"] = std::ceil(node.estimated_rows);

  const std::string inner = indent + "  ";
  const char* separator = "{\n";
  for (const auto& field : object.items()) {
    text += std::exchange(separator, ",\n") + inner + '"' + field.key() + "\": ";
    text += field.value().dump(-1, ' ', false, Written::error_handler_t::replace);
  }
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    text += i == 0 ? ",\n" + inner + "\"inputs\": [" : ", ";
    print_node(node.inputs[i], inner, text);
  }
  text += (node.inputs.empty() ? "\n" : "]\n") + indent + '}';
}

}  // namespace

std::string plan_to_json(const Plan& plan) {
  std::string text = "{\n  \"version\": " + std::to_string(plan_format_version) + ",\n";
  if (plan.dop) text += "  \"dop\": " + std::to_string(*plan.dop) + ",\n";
  text += "  \"root\": ";
  print_node(plan.root, "  ", text);
  return text + "\n}\n";
}

}  // namespace reweave::engine
