#include "engine/planner/finish.h"

#include <algorithm>
#include <array>

#include "engine/plan/bitmaps.h"
#include "engine/plan/columns.h"
#include "engine/plan/overloaded.h"
#include "engine/plan/properties.h"

namespace reweave::engine {
namespace {

class FewOuterRows {
 public:
  FewOuterRows(const Plan& plan, double few_pages) : few_pages_(few_pages), properties_(derive_properties(plan)) {}

  /// `order_matters` says whether anything above relies on the order of the node's rows.
  void visit(PlanNode& node, bool order_matters) {
    const bool inputs_order_matters = match(
        node.operation, [](const Exchange& exchange) { return !exchange.order.empty(); },
        [](const StreamAggregate& aggregate) { return !aggregate.keys.empty(); }, [](const MergeJoin&) { return true; },
        // Even a thread's own top rows, which are sorted again further up, must be the right ones.
        [](const Top&) { return true; }, [](const Segment&) { return true; }, [](const Sort&) { return false; },
        [](const HashJoin&) { return false; }, [](const HashAggregate&) { return false; },
        [&](const auto&) { return order_matters; });
    for (PlanNode& input : node.inputs) visit(input, inputs_order_matters);
    if (std::holds_alternative<LoopJoin>(node.operation) && comes_from_few_pages(node.inputs[0])) {
      deal_out(node.inputs[0], order_matters);
    }
  }

 private:
  bool comes_from_few_pages(const PlanNode& node) const {
    if (std::holds_alternative<Filter>(node.operation) || std::holds_alternative<Project>(node.operation)) {
      return comes_from_few_pages(node.inputs[0]);
    }
    const auto* scan = std::get_if<Scan>(&node.operation);
    if (!scan || !scan->parallel) return false;
    return (scan->seek ? node.estimated_rows : scan->table->rows()) <= few_pages_ * scan->table->page_rows();
  }

  void deal_out(PlanNode& outer, bool order_matters) {
    Exchange exchange{ExchangeKind::repartition, Routing::round_robin};
    if (order_matters) exchange.order = properties_[outer.id].order;
    PlanNode dealt{.operation = std::move(exchange), .columns = outer.columns, .estimated_rows = outer.estimated_rows};
    dealt.inputs.push_back(std::move(outer));
    outer = std::move(dealt);
  }

  double few_pages_;
  std::vector<Properties> properties_;
};

/// The share of its scan's rows that are expected to have a key on the build side.
double passing_share(const PlanNode& join, const BitmapTarget& target) {
  const Scan& scan = std::get<Scan>(target.scan->operation);
  double keys = 1;
  for (const ColumnIndex column : target.columns)
    keys *= std::max(1.0, scan.table->statistics(scan.reads[column]).distinct);
  const PlanNode* build = &join.inputs[0];
  while (std::holds_alternative<Exchange>(build->operation)) build = &build->inputs[0];
  return std::min(1.0, build->estimated_rows / std::min<double>(keys, scan.table->rows() + 1));
}

/// Building and testing a bitmap pays if it spares enough rows the way to the join.
bool chooses_bitmap(const PlanNode& join, const BitmapTarget& target, Chooser& chooser) {
  constexpr double test_work = 0.5;
  constexpr double journey_work = 3;
  const double rows = target.scan->estimated_rows;
  const std::array alternatives{
      Alternative{"none", rows * journey_work},
      Alternative{"bitmap", rows * (test_work + journey_work * passing_share(join, target)), 2}};
  return chooser.choose("bitmap", alternatives) == 1;
}

void add_bitmaps_below(PlanNode& node, std::span<Scan* const> scans, Chooser& chooser) {
  if (auto* join = std::get_if<HashJoin>(&node.operation)) {
    for (const BitmapTarget& target : bitmap_targets(node)) {
      if (!chooses_bitmap(node, target, chooser)) continue;
      join->builds_bitmap = true;
      scans[target.scan->id]->bitmaps.push_back({node.id, target.columns});
    }
  }
  // The inner side of a loop runs many times, and a bitmap is built once.
  const std::size_t inputs = std::holds_alternative<LoopJoin>(node.operation) ? 1 : node.inputs.size();
  for (std::size_t i = 0; i < inputs; ++i) add_bitmaps_below(node.inputs[i], scans, chooser);
}

}  // namespace

void spread_few_outer_rows(Plan& plan, const Settings& settings, std::uint32_t dop) {
  bool has_loop = false;
  for_each_node(plan.root, [&](const PlanNode& node) { has_loop |= std::holds_alternative<LoopJoin>(node.operation); });
  if (!has_loop) return;
  FewOuterRows(plan, static_cast<double>(settings.few_outer_pages) * dop).visit(plan.root, true);
  number_nodes(plan);
}

void add_bitmaps(Plan& plan, Chooser& chooser) {
  std::vector<Scan*> scans;
  for_each_node(plan.root, [&](PlanNode& node) { scans.push_back(std::get_if<Scan>(&node.operation)); });
  add_bitmaps_below(plan.root, scans, chooser);
}

}  // namespace reweave::engine
