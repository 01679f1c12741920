#include "engine/planner/search/search.h"

#include "engine/data/error.h"
#include "engine/planner/search/costs.h"
#include "engine/planner/search/exchanges.h"

namespace reweave::engine::search {
namespace {

/// Loops within loops multiply costs, and a plan that is possible must never cost infinity.
double repeated(double cost, double runs) {
  constexpr double dearest = 1e100;
  return cost == Search::impossible ? cost : std::min(cost * runs, dearest);
}

/// The one form of the goals that mean the same.
Goal canonical(Goal goal) {
  if (goal.placement == Placement::local || goal.placement == Placement::partition) goal.may_exchange = false;
  return goal;
}

/// Most random plans should do most of their work in parallel, with a redundant exchange only here and there.
std::uint32_t weight_of_no_exchange(const Goal& goal) {
  if (goal.placement == Placement::scattered) return 40;
  return goal.is_parallel() ? 4 : 1;
}

}  // namespace

double Search::cost_of(const Need& need) {
  const Goal goal = canonical(need.goal);
  for (const Relation::KnownCost& known : need.relation->known_costs()) {
    if (known.goal == goal) return repeated(known.cost, need.runs);
  }
  double cheapest = impossible;
  for (const Proposal& proposal : proposals_for(*need.relation, goal)) cheapest = std::min(cheapest, cost_of(proposal));
  need.relation->known_costs().push_back({goal, cheapest});
  return repeated(cheapest, need.runs);
}

double Search::cost_of(const Proposal& proposal) {
  double cost = proposal.cost;
  for (const Need& need : proposal.needs) {
    if (cost == impossible) break;
    cost += cost_of(need);
  }
  return cost;
}

Proposals Search::proposals_for(Relation& relation, const Goal& goal) const {
  Proposals proposals;
  if (goal.may_exchange) {
    Goal direct = goal;
    direct.may_exchange = false;
    proposals.push_back({.name = "no exchange",
                         .needs = {{&relation, direct}},
                         .weight = weight_of_no_exchange(goal),
                         .adds = Proposal::Adds::nothing});
    propose_exchanges(workspace_, relation, goal, proposals);
    return proposals;
  }
  if (goal.placement != Placement::replicated) relation.propose(goal, proposals);
  if (!goal.order.empty()) {
    const double cost = workspace_.elapsed(cost::sort(relation.rows(), relation.width()), goal);
    proposals.push_back(
        {.name = "sort", .cost = cost, .needs = {{&relation, goal.with_order({})}}, .adds = Proposal::Adds::sort});
  }
  return proposals;
}

Proposal Search::choose(std::string_view decision, const Proposals& proposals) {
  boost::container::small_vector<Alternative, 16> alternatives;
  boost::container::small_vector<const Proposal*, 16> possible;
  for (const Proposal& proposal : proposals) {
    const double cost = cost_of(proposal);
    if (cost == impossible) continue;
    alternatives.push_back({proposal.name, repeated(cost, runs_), proposal.weight});
    possible.push_back(&proposal);
  }
  ensure(!possible.empty(), "a goal with a cost has a plan");
  return *possible[possible.size() == 1 ? 0 : chooser_.choose(decision, {alternatives.data(), alternatives.size()})];
}

Fragment Search::build(const Need& need) {
  const Goal goal = canonical(need.goal);
  Relation& relation = *need.relation;
  const double outer_runs = std::exchange(runs_, repeated(runs_, need.runs));
  const Proposal proposal = choose(goal.may_exchange ? "exchange" : relation.decision(), proposals_for(relation, goal));
  Fragment fragment = proposal.adds == Proposal::Adds::nothing ? build(proposal.needs[0])
                      : goal.may_exchange                      ? build_exchange(proposal, goal)
                      : proposal.adds == Proposal::Adds::sort  ? build_sort(proposal, goal)
                                                               : relation.build(proposal, goal, *this);
  runs_ = outer_runs;
  return fragment;
}

Fragment Search::build_exchange(const Proposal& proposal, const Goal& goal) {
  // The costs assume that no exchange lies directly below another, but the chooser may ask for one.
  Need need = proposal.needs[0];
  need.goal.may_exchange = stacked_ != need.relation;
  const Relation* outer_stacked = std::exchange(stacked_, need.relation);
  Fragment input = build_narrow(need);
  stacked_ = outer_stacked;
  Exchange exchange = make_exchange(workspace_, proposal, goal, input);
  const double copies = exchange.routing == Routing::broadcast ? workspace_.dop : 1;
  return extend(std::move(exchange), std::move(input), need.relation->rows() * copies);
}

Fragment Search::build_sort(const Proposal& proposal, const Goal& goal) {
  Fragment input = build_narrow(proposal.needs[0]);
  Sort sort{input.sort_keys(goal.order)};
  const double rows = input.node.estimated_rows;
  return extend(std::move(sort), std::move(input), rows);
}

}  // namespace reweave::engine::search
