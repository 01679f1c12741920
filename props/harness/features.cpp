#include "props/harness/features.h"

#include <bit>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "engine/parallel/event.h"
#include "props/choice/choices.h"
#include "props/trace/fault.h"

namespace reweave::props {
namespace {

enum class FeatureKind { node, pair, triple, width, probe, succession, strike };

std::uint64_t feature(FeatureKind kind, std::initializer_list<std::uint64_t> parts) {
  auto hash = static_cast<std::uint64_t>(kind);
  for (const std::uint64_t part : parts) hash = scramble(hash + 0x9e3779b97f4a7c15) ^ part;
  return scramble(hash);
}

template <class... Parts>
std::uint64_t packed(Parts... parts) {
  std::uint64_t bits = 0;
  ((bits = bits << 8 | static_cast<std::uint8_t>(parts)), ...);
  return bits;
}

/// What makes one operator behave unlike another of its type.
template <class Operation>
std::uint64_t variant_of(const Operation& operation) {
  if constexpr (std::is_same_v<Operation, engine::Scan>) {
    return packed(operation.parallel, operation.seek.has_value(), !operation.bitmaps.empty());
  } else if constexpr (std::is_same_v<Operation, engine::Exchange>) {
    return packed(operation.kind, operation.routing, operation.order.empty());
  } else if constexpr (std::is_same_v<Operation, engine::Sort>) {
    return packed(operation.limit.has_value());
  } else if constexpr (std::is_base_of_v<engine::Join, Operation>) {
    return packed(operation.kind);
  } else if constexpr (std::is_base_of_v<engine::Aggregate, Operation>) {
    return packed(operation.phase, operation.keys.empty());
  } else {
    return 0;
  }
}

std::uint64_t sort_of(const engine::PlanNode& node) {
  return std::visit([](const auto& operation) { return variant_of(operation); }, node.operation) << 8 |
         node.operation.index();
}

void add_node_features(const engine::PlanNode& node, std::size_t parent_type, const FeatureSink& sink) {
  sink(feature(FeatureKind::node, {sort_of(node)}));
  for (std::size_t side = 0; side < node.inputs.size(); ++side) {
    const engine::PlanNode& input = node.inputs[side];
    sink(feature(FeatureKind::pair, {sort_of(node), side > 0 ? 1U : 0U, sort_of(input)}));
    sink(feature(FeatureKind::triple, {packed(parent_type, node.operation.index(), input.operation.index())}));
    add_node_features(input, node.operation.index(), sink);
  }
}

/// Nothing of an event's numbers is kept but what changes the path taken.
std::uint64_t sort_of(engine::EventKind kind, const sim::Event& mark) {
  if (kind == engine::EventKind::wait) return packed(mark.values[1], kind);
  return packed(kind == engine::EventKind::close && mark.values[1] > 0, kind);
}

}  // namespace

void add_plan_features(const engine::PreparedPlan& plan, const FeatureSink& sink) {
  add_node_features(plan.plan().root, std::variant_size_v<engine::Operation>, sink);
  sink(feature(FeatureKind::width, {packed(std::bit_width(plan.branches().size()), std::bit_width(plan.dop()))}));
}

void add_run_features(const engine::PreparedPlan& plan, const sim::Outcome& outcome, const FeatureSink& sink) {
  for (const sim::ProbeCount& probe : outcome.probes) {
    sink(feature(FeatureKind::probe, {std::hash<std::string_view>{}(probe.label)}));
  }
  struct Latest {
    std::uint64_t sort = 0;
    sim::TaskId task = sim::no_task;
  };
  std::vector<Latest> at_node(plan.plan().node_count);
  std::uint64_t latest_anywhere = 0;
  for (const sim::Event& mark : outcome.schedule.events) {
    if (mark.kind != sim::Event::Kind::mark) continue;
    if (const std::optional<engine::EventKind> kind = engine::event_kind_of(mark.label)) {
      const auto node = static_cast<engine::NodeId>(mark.values[0]);
      const Latest now{sort_of(*kind, mark), outcome.schedule.steps[mark.step].task};
      const Latest before = std::exchange(at_node[node], now);
      sink(feature(FeatureKind::succession,
                   {sort_of(plan.node(node)), before.sort, now.sort, before.task == now.task ? 1U : 0U}));
      latest_anywhere = now.sort;
    } else if (mark.label == std::string_view(fault_label)) {
      sink(feature(FeatureKind::strike, {packed(mark.values[1]), latest_anywhere}));
    }
  }
}

}  // namespace reweave::props
