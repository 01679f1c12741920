#include "engine/operators/window/segment.h"

#include "engine/data/vector_writer.h"
#include "engine/operators/input.h"
#include "engine/operators/table/equality.h"
#include "engine/operators/table/key_runs.h"

namespace reweave::engine {

namespace {

class SegmentRun {
 public:
  SegmentRun(const PlanNode& node, ExecutionContext& /*context*/) : keys_(std::get<Segment>(node.operation).keys) {}

  std::optional<Batch> next(Input& input) {
    std::optional<Batch> batch = input.next();
    if (!batch) return std::nullopt;
    VectorWriter writer(Type::integer, batch->rows);
    auto* starts = writer.values<std::int64_t>();
    mark_key_changes(*batch, keys_, starts);
    if (previous_.rows > 0 && same_keys(previous_, previous_.rows - 1, *batch, 0, keys_)) starts[0] = 0;
    previous_ = *batch;
    batch->columns.push_back(std::move(writer).finish());
    return batch;
  }

 private:
  std::span<const Key> keys_;
  Batch previous_;
};

}  // namespace

OperatorPtr make_segment(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<UnaryOperator<SegmentRun>>(node, context);
}

}  // namespace reweave::engine
