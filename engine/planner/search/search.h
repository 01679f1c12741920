#pragma once

#include <limits>

#include "engine/planner/chooser.h"
#include "engine/planner/search/fragment.h"

namespace reweave::engine::search {

/// Finds plans from the top down. A goal is met in two decisions: whether an exchange is its last step, and then
/// whether a sort is or else which of the relation's own proposals. The cost of every alternative assumes the cheapest
/// choices below it, and is worked out once for each relation and goal.
class Search final : public Assembler {
 public:
  static constexpr double impossible = std::numeric_limits<double>::infinity();

  Search(Workspace& workspace, Chooser& chooser) : Assembler(workspace), workspace_(workspace), chooser_(chooser) {}

  double cost_of(const Need& need);
  Fragment build(const Need& need) override;

 private:
  double cost_of(const Proposal& proposal);
  Proposals proposals_for(Relation& relation, const Goal& goal) const;
  Proposal choose(std::string_view decision, const Proposals& proposals);
  Fragment build_exchange(const Proposal& proposal, const Goal& goal);
  Fragment build_sort(const Proposal& proposal, const Goal& goal);

  Workspace& workspace_;
  Chooser& chooser_;
  /// How often the part being built runs.
  double runs_ = 1;
  /// The relation whose exchange is being given a second one below it.
  const Relation* stacked_ = nullptr;
};

}  // namespace reweave::engine::search
