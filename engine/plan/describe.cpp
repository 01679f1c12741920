#include "engine/plan/describe.h"

#include <algorithm>
#include <format>
#include <functional>

#include <cstdlib>
#include <ranges>
#include "engine/plan/columns.h"
#include "engine/plan/overloaded.h"

namespace reweave::engine {
namespace {

using Labels = std::vector<OutputColumn>;

template <typename Items, typename Describe>
std::string listed(const Items& items, Describe describe, std::string_view separator = ", ") {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(describe(item));
  return text;
}

/// The parts that are not empty.
std::string clauses(std::initializer_list<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() || part.empty() ? "" : "; ").append(part);
  return text;
}

std::string headed(std::string_view head, const std::string& text) {
  return text.empty() ? text : std::format("{} {}", head, text);
}

std::string spaced(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', ' ');
  return text;
}

std::string describe_expr(const Expr& expr, const Labels& labels) {
  return to_string(expr, [&](std::uint32_t column) { return labels[column].name; });
}

std::string describe_condition(std::string_view head, const std::optional<Expr>& condition, const Labels& labels) {
  return condition ? headed(head, describe_expr(*condition, labels)) : "";
}

std::string collated(const std::string& text, Collation collation) {
  return collation == Collation::binary ? text : std::format("{} collate {}", text, name_of(collation));
}

std::string describe_keys(const std::vector<Key>& keys, const Labels& labels) {
  return listed(keys, [&](const Key& key) { return collated(labels[key.column].name, key.collation); });
}

std::string describe_order(const std::vector<SortKey>& keys, const Labels& labels) {
  return listed(keys, [&](const SortKey& key) {
    const char* nulls = key.nulls_first != key.descending ? "" : (key.nulls_first ? " nulls first" : " nulls last");
    return collated(labels[key.column].name, key.collation) + (key.descending ? " desc" : "") + nulls;
  });
}

std::string describe_seek(const Scan& scan) {
  if (!scan.seek) return "";
  const TableSchema& schema = scan.table->schema();
  std::vector<std::string> tests;
  const auto add = [&](std::size_t key, std::string_view comparison, const Expr& value) {
    const std::string& name = schema.columns[schema.keys_of(scan.index)[key].column].name;
    tests.push_back(std::format("{} {} {}", name, comparison, to_string(value)));
  };
  const auto& [prefix, lowest, highest] = *scan.seek;
  for (const auto& [key, value] : std::views::enumerate(prefix)) add(key, "=", value);
  if (lowest) add(prefix.size(), lowest->inclusive ? ">=" : ">", lowest->value);
  if (highest) add(prefix.size(), highest->inclusive ? "<=" : "<", highest->value);
  return headed("seek", listed(tests, std::identity(), " AND "));
}

std::string describe_scan(const Scan& scan) {
  const TableSchema& schema = scan.table->schema();
  Labels labels;
  for (const ColumnIndex read : scan.reads) labels.push_back({schema.columns[read].name});
  const auto join_of = [](const BitmapTest& test) { return std::format("node {}", test.join); };
  return clauses({scan.index ? schema.label() + "." + schema.indexes[*scan.index].name : schema.label(),
                  scan.parallel ? "parallel" : "", describe_condition("partition", scan.partition, {}),
                  describe_seek(scan), describe_condition("where", scan.predicate, labels),
                  headed("bitmap of", listed(scan.bitmaps, join_of))});
}

std::string describe_join(const PlanNode& node, const Join& join) {
  const Labels& left = node.inputs[0].columns;
  const auto describe_key = [&](const JoinKey& key) {
    return collated(left[key.left].name + (key.nulls_match ? " IS " : " = ") + node.inputs[1].columns[key.right].name,
                    key.collation);
  };
  const auto describe_binding = [&](const ParameterBinding& binding) {
    return std::format("@{} = {}", binding.slot, left[binding.outer_column].name);
  };
  const auto* loop = std::get_if<LoopJoin>(&node.operation);
  const auto* hash = std::get_if<HashJoin>(&node.operation);
  return clauses({spaced(name_of(join.kind)) + " join", headed("on", listed(join.keys, describe_key, " AND ")),
                  describe_condition("residual", join.residual, paired_columns(node)),
                  loop ? listed(loop->bindings, describe_binding) : "",
                  hash && hash->builds_bitmap ? "builds a bitmap" : ""});
}

std::string describe_call(const AggregateCall& call, const Labels& labels) {
  const std::string filter = call.filter ? " filter " + labels[*call.filter].name : "";
  if (call.function == AggregateFunction::count_rows) return "count(*)" + filter;
  return std::format("{}({}{}){}", name_of(call.function), call.distinct ? "DISTINCT " : "",
                     listed(call.arguments, [&](ColumnIndex column) { return labels[column].name; }), filter);
}

std::string describe_aggregate(const Aggregate& aggregate, const Labels& labels) {
  const auto describe = [&](AggregateCall call) {
    if (aggregate.phase == AggregatePhase::global) call.arguments.resize(1);
    return describe_call(call, labels);
  };
  return clauses({aggregate.phase == AggregatePhase::complete ? "" : std::string(name_of(aggregate.phase)),
                  headed("group by", describe_keys(aggregate.keys, labels)), listed(aggregate.calls, describe)});
}

std::string describe_window_call(const WindowCall& call, const Labels& labels) {
  return match(
      call, [](Ranking ranking) { return std::format("{}()", name_of(ranking)); },
      [&](const Shift& shift) {
        return std::format("{}({}, {})", shift.rows_later > 0 ? "lead" : "lag", labels[shift.value].name,
                           std::abs(shift.rows_later));
      },
      [&](const FramedAggregate& framed) { return describe_call(framed.call, labels); });
}

std::string describe_exchange(const Exchange& exchange, const Labels& labels) {
  const std::string routing = exchange.kind == ExchangeKind::gather ? "" : spaced(name_of(exchange.routing));
  const std::string keys = describe_keys(exchange.keys, labels);
  return clauses({keys.empty() ? routing : std::format("{} on {}", routing, keys),
                  headed("merging by", describe_order(exchange.order, labels))});
}

std::string describe_count(std::string_view head, std::optional<std::uint64_t> count) {
  return count ? std::format("{} {}", head, *count) : "";
}

std::string_view scan_name(const Scan& scan) {
  if (scan.index) return scan.seek ? "Index Seek" : "Index Scan";
  if (scan.seek) return "Clustered Index Seek";
  const TableSchema& schema = scan.table->schema();
  return schema.rowid && schema.columns[*schema.rowid].hidden ? "Table Scan" : "Clustered Index Scan";
}

}  // namespace

std::string_view operator_name(const PlanNode& node) {
  using Name = std::string_view;
  constexpr std::array<Name, 3> exchange_names{"Gather Streams", "Distribute Streams", "Repartition Streams"};
  return match(
      node.operation, [](const Scan& scan) { return scan_name(scan); },
      [](const ConstantScan&) { return Name("Constant Scan"); }, [](const Filter&) { return Name("Filter"); },
      [](const Project&) { return Name("Compute Scalar"); },
      [](const Sort& sort) { return Name(sort.limit ? "Top N Sort" : "Sort"); }, [](const Top&) { return Name("Top"); },
      [](const Concat&) { return Name("Concatenation"); }, [](const HashJoin&) { return Name("Hash Match"); },
      [](const MergeJoin&) { return Name("Merge Join"); }, [](const LoopJoin&) { return Name("Nested Loops"); },
      [](const HashAggregate&) { return Name("Hash Match (Aggregate)"); },
      [](const StreamAggregate&) { return Name("Stream Aggregate"); }, [](const Segment&) { return Name("Segment"); },
      [](const Window&) { return Name("Sequence Project"); },
      [&](const Exchange& exchange) { return exchange_names[static_cast<std::size_t>(exchange.kind)]; });
}

std::string operator_detail(const PlanNode& node) {
  if (const auto* scan = std::get_if<Scan>(&node.operation)) return describe_scan(*scan);
  if (const auto* constants = std::get_if<ConstantScan>(&node.operation)) {
    return std::format("{} row{}", constants->rows.size(), constants->rows.size() == 1 ? "" : "s");
  }
  if (const Join* join = as_join(node)) return describe_join(node, *join);
  const Labels& labels = node.inputs[0].columns;
  if (const Aggregate* aggregate = as_aggregate(node)) return describe_aggregate(*aggregate, labels);
  return match(
      node.operation, [&](const Filter& filter) { return describe_expr(filter.predicate, labels); },
      [&](const Project& project) {
        return listed(project.expressions, [&](const Expr& expr) { return describe_expr(expr, labels); });
      },
      [&](const Sort& sort) {
        return clauses({describe_order(sort.keys, labels), describe_count("limit", sort.limit)});
      },
      [](const Top& top) {
        return clauses(
            {describe_count("limit", top.limit), top.offset == 0 ? "" : describe_count("offset", top.offset)});
      },
      [&](const Segment& segment) { return describe_keys(segment.keys, labels); },
      [&](const Window& window) {
        return listed(window.calls, [&](const WindowCall& call) { return describe_window_call(call, labels); });
      },
      [&](const Exchange& exchange) { return describe_exchange(exchange, labels); },
      [](const auto&) { return std::string(); });
}

}  // namespace reweave::engine
