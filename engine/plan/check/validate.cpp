#include "engine/plan/validate.h"

#include <algorithm>
#include <format>

#include "engine/data/error.h"
#include "engine/plan/check/checks.h"
#include "engine/plan/columns.h"
#include "engine/plan/names.h"
#include "engine/plan/settings.h"

namespace reweave::engine {
namespace {

void check_output_columns(const PlanNode& node, Faults& faults) {
  std::vector<OutputColumn> derived = derive_columns(node);
  if (std::holds_alternative<Scan>(node.operation)) derived.resize(std::min(derived.size(), node.columns.size()));
  if (derived.size() != node.columns.size()) {
    return faults.add(node, std::format("claims {} columns but outputs {}", node.columns.size(), derived.size()));
  }
  for (std::size_t i = 0; i < derived.size(); ++i) {
    if (derived[i].type == node.columns[i].type) continue;
    faults.add(node, std::format("claims that column {} is {}, but it is {}", i, name_of(node.columns[i].type),
                                 name_of(derived[i].type)));
  }
}

void check_numbering(const Plan& plan, Faults& faults) {
  NodeId expected = 0;
  for_each_node(plan.root, [&](const PlanNode& node) {
    if (node.id != expected && faults.empty()) faults.add(node, std::format("should have the id {}", expected));
    ++expected;
  });
  if (plan.node_count != expected) {
    faults.add(plan.root, std::format("heads {} nodes, but the plan counts {}", expected, plan.node_count));
  }
  if (plan.dop && (*plan.dop < 1 || *plan.dop > max_dop)) {
    faults.add(plan.root, std::format("heads a plan whose DOP is {}; it must be from 1 to {}", *plan.dop, max_dop));
  }
}

}  // namespace

void Faults::add(const PlanNode& node, const std::string& fault) {
  sentences_.push_back(std::format("node {} ({}) {}", node.id, operation_names[node.operation.index()], fault));
}

std::vector<std::string> find_faults(const Plan& plan) {
  Faults faults;
  check_numbering(plan, faults);
  for (const auto check : {check_arity, check_operation, check_output_columns}) {
    if (faults.empty()) for_each_node(plan.root, [&](const PlanNode& node) { check(node, faults); });
  }
  if (faults.empty()) {
    check_links(plan, faults);
    check_flow(plan, faults);
  }
  return std::move(faults).take();
}

void validate(const Plan& plan) { refuse_plan_with(find_faults(plan)); }

void refuse_plan_with(const std::vector<std::string>& faults) {
  if (faults.empty()) return;
  std::string message = "invalid plan:";
  for (const std::string& fault : faults) message += (faults.size() == 1 ? " " : "\n  ") + fault;
  throw Error(ErrorKind::bad_input, message);
}

}  // namespace reweave::engine
