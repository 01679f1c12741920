#include "engine/plan/branches.h"

#include <algorithm>

namespace reweave::engine {
namespace {

/// The most branches of a subtree that run at once, in each phase of the branch that encloses it.
struct BranchPeaks {
  std::uint32_t before_start = 0;
  std::uint32_t opening = 0;
  std::uint32_t emitting = 0;

  std::uint32_t highest() const { return std::max({before_start, opening, emitting}); }
};

/// Such an operator starts its inputs itself, and may have them all running.
bool runs_inputs_together(const PlanNode& node) {
  return std::holds_alternative<MergeJoin>(node.operation) || std::holds_alternative<Concat>(node.operation);
}

BranchPeaks branch_peaks(const PlanNode& node) {
  if (node.inputs.empty()) return {};
  if (runs_inputs_together(node)) {
    BranchPeaks peaks;
    for (const PlanNode& input : node.inputs) peaks.emitting += branch_peaks(input).highest();
    return peaks;
  }
  const BranchPeaks first = branch_peaks(node.inputs.front());
  if (std::holds_alternative<Exchange>(node.operation)) {
    return {.before_start = std::max(first.before_start, 1 + first.opening), .emitting = 1 + first.emitting};
  }
  if (std::holds_alternative<HashJoin>(node.operation)) {
    const BranchPeaks probe = branch_peaks(node.inputs.back());
    return {.before_start = first.before_start,
            .opening = std::max({first.opening, first.emitting, probe.before_start, probe.opening}),
            .emitting = probe.emitting};
  }
  // The inner side of a loop join holds no exchange.
  return first;
}

}  // namespace

struct Branches::Position {
  BranchId branch = 0;
  bool opened_first = true;
  bool on_probe_side = false;
};

Branches::Branches(const Plan& plan)
    : branches_{{.root = &plan.root}},
      branch_of_node_(plan.node_count),
      concurrent_(branch_peaks(plan.root).highest()) {
  cut(plan.root, {});
}

void Branches::cut(const PlanNode& node, Position position) {
  branch_of_node_.at(node.id) = position.branch;
  if (const auto* exchange = std::get_if<Exchange>(&node.operation)) {
    const BranchId producer = size();
    if (position.opened_first) branches_[position.branch].leading_input = producer;
    branches_.push_back({.exchange = &node,
                         .root = &node.inputs.front(),
                         .parent = position.branch,
                         .parallel = exchange->kind != ExchangeKind::distribute,
                         .follows_build = position.on_probe_side});
    position = {.branch = producer};
  }
  if (runs_inputs_together(node)) position.opened_first = false;
  for (const PlanNode& input : node.inputs) {
    cut(input, position);
    position.opened_first = false;
    position.on_probe_side |= std::holds_alternative<HashJoin>(node.operation);
  }
}

}  // namespace reweave::engine
