#pragma once

#include <string>
#include <string_view>

#include "engine/plan/columns.h"
#include "engine/plan/names.h"

namespace reweave::engine {

inline void append_shape(const PlanNode& node, std::string& shape) {
  const auto* exchange = std::get_if<Exchange>(&node.operation);
  shape += exchange ? name_of(exchange->kind) : operation_names[node.operation.index()];
  const auto tag = [&](bool applies, std::string_view word) {
    if (applies) shape.append(":").append(word);
  };
  if (const Join* join = as_join(node)) tag(join->kind != JoinKind::inner, name_of(join->kind));
  if (const Aggregate* aggregate = as_aggregate(node)) {
    tag(aggregate->phase != AggregatePhase::complete, name_of(aggregate->phase));
  }
  if (const auto* sort = std::get_if<Sort>(&node.operation)) tag(sort->limit.has_value(), "top");
  if (const auto* scan = std::get_if<Scan>(&node.operation)) {
    tag(scan->index.has_value(), "index");
    tag(scan->seek.has_value(), "seek");
    tag(scan->partition.has_value(), "partition");
    tag(scan->parallel, "parallel");
    tag(!scan->bitmaps.empty(), "bitmap");
  }
  if (exchange) {
    tag(exchange->kind != ExchangeKind::gather, name_of(exchange->routing));
    tag(!exchange->order.empty(), "merging");
  }
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    shape += i == 0 ? '(' : ',';
    append_shape(node.inputs[i], shape);
  }
  if (!node.inputs.empty()) shape += ')';
}

/// The operators and how they nest, without tables, columns or expressions, such as
/// `stream_aggregate:global(gather(stream_aggregate:partial(scan:parallel)))`.
inline std::string shape_of(const Plan& plan) {
  std::string shape;
  append_shape(plan.root, shape);
  return shape;
}

}  // namespace reweave::engine
