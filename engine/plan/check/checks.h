#pragma once

#include <string>
#include <vector>

#include "engine/plan/plan.h"

// The validator's passes. Each relies on those before it having found nothing.

namespace reweave::engine {

class Faults {
 public:
  void add(const PlanNode& node, const std::string& fault);

  bool empty() const { return sentences_.empty(); }
  std::vector<std::string> take() && { return std::move(sentences_); }

 private:
  std::vector<std::string> sentences_;
};

/// How many inputs the node has.
void check_arity(const PlanNode& node, Faults& faults);

/// The node's operation, given its inputs' columns: positions, types and the limits of each operator.
void check_operation(const PlanNode& node, Faults& faults);

/// Parameters, bitmaps, the two phases of aggregates and tops, and what may lie inside a loop.
void check_links(const Plan& plan, Faults& faults);

/// That each operator's input has the order and the distribution that it needs.
void check_flow(const Plan& plan, Faults& faults);

/// Throws `bad_input`, unless there are no faults.
void refuse_plan_with(const std::vector<std::string>& faults);

/// Every expression of the node's own.
std::vector<Expr> expressions_of(const PlanNode& node);

}  // namespace reweave::engine
