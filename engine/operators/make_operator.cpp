#include "engine/data/error.h"
#include "engine/operators/aggregate/hash_aggregate.h"
#include "engine/operators/aggregate/stream_aggregate.h"
#include "engine/operators/context.h"
#include "engine/operators/join/hash_join.h"
#include "engine/operators/join/loop_join.h"
#include "engine/operators/join/merge_join.h"
#include "engine/operators/scan/scan.h"
#include "engine/operators/simple.h"
#include "engine/operators/sort/sort.h"
#include "engine/operators/window/segment.h"
#include "engine/operators/window/window.h"

namespace reweave::engine {
namespace {

struct OperatorMaker {
  const PlanNode& node;
  ExecutionContext& context;

  OperatorPtr operator()(const Scan&) const { return make_scan(node, context); }
  OperatorPtr operator()(const ConstantScan&) const { return make_constant_scan(node, context); }
  OperatorPtr operator()(const Filter&) const { return make_filter(node, context); }
  OperatorPtr operator()(const Project&) const { return make_project(node, context); }
  OperatorPtr operator()(const Sort&) const { return make_sort(node, context); }
  OperatorPtr operator()(const Top&) const { return make_top(node, context); }
  OperatorPtr operator()(const Concat&) const { return make_concat(node, context); }
  OperatorPtr operator()(const HashJoin&) const { return make_hash_join(node, context); }
  OperatorPtr operator()(const MergeJoin&) const { return make_merge_join(node, context); }
  OperatorPtr operator()(const LoopJoin&) const { return make_loop_join(node, context); }
  OperatorPtr operator()(const HashAggregate&) const { return make_hash_aggregate(node, context); }
  OperatorPtr operator()(const StreamAggregate&) const { return make_stream_aggregate(node, context); }
  OperatorPtr operator()(const Segment&) const { return make_segment(node, context); }
  OperatorPtr operator()(const Window&) const { return make_window(node, context); }
  OperatorPtr operator()(const Exchange&) const { throw_internal_error("only the context makes exchanges"); }
};

}  // namespace

OperatorPtr make_operator(const PlanNode& node, ExecutionContext& context) {
  return std::visit(OperatorMaker{.node = node, .context = context}, node.operation);
}

}  // namespace reweave::engine
