#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/frame/terminal.h"
#include "cli/view/page_data.h"
#include "engine/plan/describe.h"
#include "engine/run/profile.h"
#include "engine/showplan/labels.h"
#include "props/trace/value_json.h"

namespace reweave::cli {
namespace {

using props::Json;

constexpr std::size_t max_detail_characters = 1000;

Json operator_data(const engine::PlanNode& node, const engine::Branches& branches) {
  Json data{{"id", node.id},
            {"name", operator_name(node)},
            {"detail", engine::displayable(operator_detail(node), max_detail_characters)},
            {"inputs", Json::array()}};
  for (const engine::PlanNode& input : node.inputs) data["inputs"].push_back(input.id);
  if (const auto* exchange = std::get_if<engine::Exchange>(&node.operation)) {
    data["producers"] = branches.producer_of(node);
    data["routing"] = routing_label(*exchange);
  }
  return data;
}

Json operators_data(const props::Trace& trace, const Drawing& drawing) {
  Json nodes = Json::array();
  for_each_node(drawing.plan().plan().root, [&](const engine::PlanNode& node) {
    Json& data = nodes.emplace_back(operator_data(node, drawing.plan().branches()));
    if (trace.failure && trace.failure->node == node.id) data["blamed"] = true;
    if (node.id >= trace.rows_by_thread.size()) return;
    data["rows"] = trace.rows_by_thread[node.id];
    data["skewed"] = engine::is_skewed(trace.rows_by_thread[node.id]);
  });

  std::vector<std::uint64_t> spilled(nodes.size());
  for (const Moment& moment : drawing.timeline().moments) {
    const engine::Event& event = moment.what.event;
    if (event.kind == engine::EventKind::spill) spilled[event.node] += static_cast<std::uint64_t>(event.first);
  }
  for (std::size_t node = 0; node < spilled.size(); ++node) {
    if (spilled[node] > 0) nodes[node]["spilled"] = format_bytes(spilled[node]);
  }
  return nodes;
}

Json branches_data(const engine::PreparedPlan& plan) {
  Json branches = Json::array();
  for (engine::BranchId id = 0; id < plan.branches().size(); ++id) {
    Json& data = branches.emplace_back(Json{{"id", id}, {"root", plan.branches()[id].root->id}});
    if (id > 0) data["bufferPackets"] = plan.exchange_of(id).lane_packets;
  }
  return branches;
}

/// A cycle among `waits`, preferring one through a full buffer. Empty if they form none, as after a lost wake-up.
std::vector<engine::WaitEdge> cycle_among(const std::vector<engine::WaitEdge>& waits) {
  std::vector<engine::WaitEdge> cycle = shortest_cycle_through(waits, engine::WaitKind::space);
  for (auto wait = waits.begin(); cycle.empty() && wait != waits.end(); ++wait) {
    cycle = shortest_cycle_through(waits, wait->kind);
  }
  return cycle;
}

Json deadlock_data(const std::vector<engine::WaitEdge>& waits, const Timeline& timeline) {
  const std::vector<engine::WaitEdge> cycle = cycle_among(waits);
  Json edges = Json::array();
  for (const engine::WaitEdge& wait : cycle.empty() ? waits : cycle) {
    const std::optional<LaneId> waiter = timeline.lane_of(wait.waiter);
    const std::optional<LaneId> blocker = timeline.lane_of(wait.blocker);
    if (!waiter || !blocker) continue;
    edges.push_back({{"waiter", *waiter},
                     {"phrase", phrase_of(wait.kind)},
                     {"blocker", *blocker},
                     {"exchange", wait.exchange},
                     {"detail", engine::displayable(wait.detail)}});
  }
  return {{"isCycle", !cycle.empty()}, {"waits", edges}};
}

}  // namespace

Json plan_data(const props::Trace& trace, const Drawing& drawing) {
  const engine::PreparedPlan& plan = drawing.plan();
  Json columns = Json::array();
  for (const engine::OutputColumn& column : plan.plan().root.columns)
    columns.push_back(engine::displayable(column.name));
  Json data{{"dop", plan.dop()},
            {"reservedThreads", plan.reserved_threads()},
            {"columns", columns},
            {"branches", branches_data(plan)},
            {"nodes", operators_data(trace, drawing)}};
  if (trace.failure && !trace.failure->waits.empty()) {
    data["deadlock"] = deadlock_data(trace.failure->waits, drawing.timeline());
  }
  return data;
}

}  // namespace reweave::cli
