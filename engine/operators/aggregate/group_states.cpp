#include "engine/operators/aggregate/group_states.h"

#include <algorithm>

namespace reweave::engine {

std::size_t count_partitioners(const Aggregate& aggregate) {
  return 1 + std::count_if(aggregate.calls.begin(), aggregate.calls.end(),
                           [](const AggregateCall& call) { return call.distinct; });
}

GroupStates::GroupStates(const Aggregate& aggregate, Workspace& workspace)
    : aggregate_(aggregate), workspace_(workspace) {
  calls_.reserve(aggregate.calls.size());
  for (const AggregateCall& call : aggregate.calls) {
    auto& [accumulator, gate] = calls_.emplace_back(Call{.accumulator = make_accumulator(call)});
    if (!call.distinct) continue;
    has_distinct_ = true;
    gate = std::make_unique<DistinctGate>(call, *accumulator, workspace, !aggregate.keys.empty(),
                                          count_partitioners(aggregate));
  }
}

void GroupStates::grow(std::uint32_t groups, std::uint32_t capacity) {
  if (groups == groups_) return;
  groups_ = groups;
  for (const Call& call : calls_) call.accumulator->grow(groups, capacity);
}

void GroupStates::add(const Batch& batch, const Grouping& grouping) {
  for (std::size_t i = 0; i < calls_.size(); ++i) {
    const auto& [accumulator, gate] = calls_[i];
    read_arguments(aggregate_.calls[i], batch, arguments_);
    if (gate) {
      gate->add(arguments_, grouping);
    } else if (aggregate_.phase == AggregatePhase::global) {
      accumulator->merge(arguments_, grouping);
    } else {
      accumulator->add(arguments_, grouping);
    }
  }
  arguments_.clear();
}

void GroupStates::freeze() {
  for (const Call& call : calls_) {
    if (call.gate) call.gate->freeze();
  }
}

void GroupStates::finish(std::uint64_t other_bytes) {
  if (!has_distinct_) return;
  for (const Call& call : calls_) {
    if (call.gate) call.gate->release();
  }
  const std::uint64_t share = workspace_.share();
  const std::uint64_t budget = std::max(share - std::min(share, other_bytes + bytes()), share / 4);
  for (const Call& call : calls_) {
    if (call.gate) call.gate->finish(budget);
  }
}

void GroupStates::append_output(std::uint32_t first, std::uint32_t count, std::vector<Vector>& columns) const {
  for (const Call& call : calls_) {
    if (aggregate_.phase == AggregatePhase::partial) {
      call.accumulator->append_states(first, count, columns);
    } else {
      columns.push_back(call.accumulator->results(first, count));
    }
  }
}

void GroupStates::clear() {
  for (const Call& call : calls_) call.accumulator->forget(groups_);
  groups_ = 0;
}

std::uint64_t GroupStates::bytes_per_group() const {
  std::uint64_t bytes = 0;
  for (const Call& call : calls_) bytes += call.accumulator->bytes_per_group();
  return bytes;
}

std::uint64_t GroupStates::bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [accumulator, gate] : calls_) bytes += accumulator->bytes() + (gate ? gate->bytes() : 0);
  return bytes;
}

}  // namespace reweave::engine
