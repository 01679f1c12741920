#include "engine/run/prepared_plan.h"

#include <algorithm>

#include "engine/plan/columns.h"

namespace reweave::engine {
namespace {

bool needs_memory_grant(const PlanNode* node) {
  const Operation& operation = node->operation;
  return std::holds_alternative<Sort>(operation) || std::holds_alternative<HashJoin>(operation) ||
         std::holds_alternative<HashAggregate>(operation) || std::holds_alternative<Window>(operation);
}

/// The rows in a packet at which every lane, when full, and every packet being filled fit a quarter of the memory
/// limit.
std::uint64_t affordable_packet_rows(const PreparedPlan& prepared) {
  // Below this, the fixed cost of a packet outweighs its rows.
  constexpr std::uint64_t fewest_rows = 64;
  double bytes_for_each_row = 1;
  for (BranchId branch = 1; branch < prepared.branches().size(); ++branch) {
    const ExchangeShape& shape = prepared.exchange_of(branch);
    const double packets = (shape.lane_packets + 1.0) * shape.producers.size * shape.consumers.size;
    for (const OutputColumn& column : prepared.node(shape.node).columns) {
      bytes_for_each_row += packets * static_cast<double>(element_size(column.type));
    }
  }
  const double rows = static_cast<double>(prepared.settings().memory_limit) / 4 / bytes_for_each_row;
  return std::max(static_cast<std::uint64_t>(rows), fewest_rows);
}

}  // namespace

PreparedPlan::PreparedPlan(std::shared_ptr<const Plan> plan, Settings settings)
    : plan_(std::move(plan)), settings_(std::move(settings)), branches_(*plan_) {
  settings_.dop = plan_->dop.value_or(settings_.dop);
  prepare_scans(plan_->root);
  for_each_node(plan_->root, [&](const PlanNode& node) {
    nodes_.push_back(&node);
    note_shared_bitmaps(node);
  });
  for (BranchId branch = 1; branch < branches_.size(); ++branch) {
    exchanges_.push_back(shape_exchange_of(branch));
    task_count_ += tasks_of(branch).size;
  }
  settings_.packet_rows =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(settings_.packet_rows, affordable_packet_rows(*this)));
  const auto takers = static_cast<std::uint64_t>(std::ranges::count_if(nodes_, needs_memory_grant));
  operator_grant_ = (settings_.memory_limit - overflow_grant()) / std::max<std::uint64_t>(takers, 1);
}

std::vector<std::string> PreparedPlan::column_names() const {
  std::vector<std::string> names(plan_->root.columns.size());
  std::ranges::transform(plan_->root.columns, names.begin(), &OutputColumn::name);
  return names;
}

ExchangeShape PreparedPlan::shape_exchange_of(BranchId branch) const {
  const PlanNode& node = *branches_[branch].exchange;
  const auto& exchange = std::get<Exchange>(node.operation);
  return {.node = node.id,
          .kind = exchange.kind,
          .producers = tasks_of(branch),
          .consumers = tasks_of(branches_[branch].parent),
          .lane_packets = exchange.order.empty() ? settings_.exchange_packets : settings_.merging_packets,
          .on_demand = exchange.kind == ExchangeKind::distribute && exchange.routing == Routing::demand};
}

void PreparedPlan::note_shared_bitmaps(const PlanNode& node) {
  const auto* scan = std::get_if<Scan>(&node.operation);
  if (scan == nullptr) return;
  for (const BitmapTest& test : scan->bitmaps) {
    const bool crosses_exchange = branches_.branch_of(test.join) != branches_.branch_of(node.id);
    if (crosses_exchange && std::ranges::count(shared_bitmaps_, test.join) == 0) shared_bitmaps_.push_back(test.join);
  }
}

}  // namespace reweave::engine
