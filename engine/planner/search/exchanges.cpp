#include "engine/planner/search/exchanges.h"

#include "engine/planner/search/costs.h"

namespace reweave::engine::search {
namespace {

Routing routing_to(Placement placement) {
  switch (placement) {
    case Placement::hashed:
      return Routing::hash;
    case Placement::ranged:
      return Routing::range;
    case Placement::replicated:
      return Routing::broadcast;
    default:
      return Routing::round_robin;
  }
}

double producer_work_per_row(const Workspace& workspace, const Relation& relation, const Goal& goal, Routing routing) {
  if (routing == Routing::broadcast) return cost::forward_row;
  const double scatter = 1 + 2 * cost::copy_column * relation.width();
  if (routing == Routing::round_robin) return scatter;
  if (routing == Routing::hash) return scatter + cost::hash_key;
  // Ranges that the user has declared are preferred to hashing, and guessed ones are not.
  const bool is_declared =
      goal.placement == Placement::ranged && workspace.estimator.partitioning_by(goal.range_source);
  return scatter + (is_declared ? cost::compare_key : 2 * cost::hash_key);
}

double consumer_cost(const Workspace& workspace, const Relation& relation, const Goal& goal, bool has_many_producers) {
  const bool merges = has_many_producers && !goal.order.empty();
  const double per_row = merges ? cost::merge_step + cost::copy_column * relation.width() : cost::forward_row;
  // A gather's own work is not what forcing a parallel plan is meant to avoid.
  return goal.is_parallel() ? workspace.elapsed(relation.rows() * per_row, goal) : relation.rows() * per_row;
}

Need source_of(Relation& relation, Placement placement, const Goal& goal) {
  return {&relation, {.placement = placement, .may_exchange = false, .order = goal.order}};
}

void propose_routing(const Workspace& workspace, Relation& relation, const Goal& goal, Routing routing,
                     std::uint32_t weight, Proposals& proposals) {
  const double start = exchange_start_cost(workspace);
  const double producing = relation.rows() * producer_work_per_row(workspace, relation, goal, routing);
  const auto variant = static_cast<std::uint32_t>(routing);
  proposals.push_back({"repartition",
                       start + producing / workspace.dop + consumer_cost(workspace, relation, goal, true),
                       {source_of(relation, Placement::scattered, goal)},
                       variant,
                       2 * weight});
  proposals.push_back({"distribute",
                       start + producing + consumer_cost(workspace, relation, goal, false),
                       {source_of(relation, Placement::serial, goal)},
                       variant,
                       weight});
}

}  // namespace

double exchange_start_cost(const Workspace& workspace) { return workspace.is_forced ? 1 : cost::exchange_start; }

void propose_exchanges(const Workspace& workspace, Relation& relation, const Goal& goal, Proposals& proposals) {
  if (!goal.is_parallel()) {
    proposals.push_back({.name = "gather",
                         .cost = exchange_start_cost(workspace) + consumer_cost(workspace, relation, goal, true),
                         .needs = {source_of(relation, Placement::scattered, goal)},
                         .weight = goal.placement == Placement::gathered ? 4U : 1U});
    return;
  }
  propose_routing(workspace, relation, goal, routing_to(goal.placement), 2, proposals);
  if (goal.placement == Placement::scattered && !relation.columns().empty()) {
    propose_routing(workspace, relation, goal, Routing::hash, 1, proposals);
    propose_routing(workspace, relation, goal, Routing::range, 1, proposals);
  }
}

Exchange make_exchange(const Workspace& workspace, const Proposal& proposal, const Goal& goal, const Fragment& input) {
  Exchange exchange{.order = input.sort_keys(goal.order)};
  if (!goal.is_parallel()) return exchange;
  exchange.kind = proposal.needs[0].goal.is_parallel() ? ExchangeKind::repartition : ExchangeKind::distribute;
  exchange.routing = static_cast<Routing>(proposal.variant);
  if (exchange.routing != Routing::hash && exchange.routing != Routing::range) return exchange;
  // Where any thread will do, the first column serves as a key.
  exchange.keys = goal.is_keyed() ? input.keys(goal.keys) : std::vector{Key{}};
  if (exchange.routing == Routing::range) {
    const ColumnId source = goal.is_keyed() ? goal.range_source : input.ids[0];
    exchange.boundaries = workspace.estimator.boundaries(source, exchange.keys[0].collation);
  }
  return exchange;
}

}  // namespace reweave::engine::search
