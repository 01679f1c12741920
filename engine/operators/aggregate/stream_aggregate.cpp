#include "engine/operators/aggregate/stream_aggregate.h"

#include <array>

#include "engine/operators/aggregate/group_states.h"
#include "engine/operators/input.h"
#include "engine/operators/table/equality.h"
#include "engine/operators/table/key_runs.h"

namespace reweave::engine {

namespace {

/// Between batches it has at most one group, the open one, whose rows may go on in the next.
class StreamAggregateRun {
 public:
  StreamAggregateRun(const PlanNode& node, ExecutionContext& context)
      : aggregate_(std::get<StreamAggregate>(node.operation)),
        width_(node.columns.size()),
        workspace_(node, context),
        states_(aggregate_, workspace_) {
    if (aggregate_.keys.empty() && aggregate_.phase != AggregatePhase::partial) grow_to(1);
  }

  std::optional<Batch> next(Input& input) {
    while (const std::optional<Batch> batch = input.next()) {
      workspace_.context().charge(batch->rows);
      if (aggregate_.keys.empty()) {
        const std::array<std::uint32_t, 2> whole{0, batch->rows};
        add(*batch, {.first_group = 0, .bounds = whole});
      } else if (std::optional<Batch> output = add_runs(*batch)) {
        return output;
      }
    }
    return close_groups();
  }

 private:
  /// Returns the groups that the batch ends.
  std::optional<Batch> add_runs(const Batch& batch) {
    find_key_runs(batch, aggregate_.keys, bounds_);
    const Selection bounds = bounds_;
    const bool continues = groups_ > 0 && same_keys(previous_, previous_.rows - 1, batch, 0, aggregate_.keys);
    previous_ = batch;
    if (continues && bounds.size() == 2) {
      add(batch, {.first_group = 0, .bounds = bounds});
      return std::nullopt;
    }
    if (bounds.size() > 2)
      add(batch, {.first_group = continues ? 0 : groups_, .bounds = bounds.first(bounds.size() - 1)});
    std::optional<Batch> output = close_groups();
    add(batch, {.first_group = 0, .bounds = bounds.last(2)});
    return output;
  }

  void add(const Batch& batch, const Runs& runs) {
    const Selection new_groups = runs.bounds.first(runs.bounds.size() - 1).subspan(groups_ - runs.first_group);
    if (!new_groups.empty()) {
      for (std::size_t i = 0; i < aggregate_.keys.size(); ++i) {
        const Vector& column = batch.columns[aggregate_.keys[i].column];
        if (i == keys_.size()) keys_.emplace_back(column.type());
        keys_[i].append(column, new_groups);
      }
      grow_to(groups_ + static_cast<std::uint32_t>(new_groups.size()));
    }
    states_.add(batch, runs);
    if (!states_.has_distinct()) return;
    workspace_.hold(states_.bytes());
    if (states_.bytes() > workspace_.share()) states_.freeze();
  }

  void grow_to(std::uint32_t groups) {
    groups_ = groups;
    states_.grow(groups, groups);
  }

  std::optional<Batch> close_groups() {
    if (groups_ == 0) return std::nullopt;
    Batch output{.rows = std::exchange(groups_, 0)};
    output.columns.reserve(width_);
    for (VectorBuilder& key : keys_) output.columns.push_back(key.take());
    states_.finish(0);
    states_.append_output(0, output.rows, output.columns);
    states_.clear();
    return output;
  }

  const Aggregate& aggregate_;
  std::size_t width_;
  Workspace workspace_;
  GroupStates states_;
  std::vector<VectorBuilder> keys_;
  std::uint32_t groups_ = 0;
  Batch previous_;
  std::vector<std::uint32_t> bounds_;
};

}  // namespace

OperatorPtr make_stream_aggregate(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<UnaryOperator<StreamAggregateRun>>(node, context);
}

}  // namespace reweave::engine
