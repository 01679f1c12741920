#include "engine/planner/planner.h"

#include <ranges>

#include "engine/plan/columns.h"
#include "engine/planner/finish.h"
#include "engine/planner/relations/relations.h"
#include "engine/planner/rewrite/rewrites.h"
#include "engine/planner/search/search.h"

namespace reweave::engine {
namespace {

bool reads_a_table(const logical::Node& node) {
  return as<logical::TableRows>(node) || std::ranges::any_of(node.inputs, reads_a_table);
}

search::Placement root_placement(const search::Workspace& workspace, search::Search& search,
                                 const search::OrderedInput& root) {
  using search::Placement;
  if (workspace.dop == 1) return Placement::local;
  if (workspace.is_forced) {
    // A join that must be serial gathers its larger side, which may be a list of values with nothing to gather.
    const double cost = search.cost_of({&root.relation, goal_of(Placement::gathered, root.order)});
    return cost == search::Search::impossible ? Placement::serial : Placement::gathered;
  }
  const double serial_cost = search.cost_of({&root.relation, goal_of(Placement::local, root.order)});
  return serial_cost < workspace.settings.parallel_threshold ? Placement::local : Placement::serial;
}

/// The chosen plan, with its nodes not yet numbered.
Plan search_for_plan(search::Workspace& workspace, Chooser& chooser) {
  const logical::Query& query = workspace.query;
  logical::ColumnSet wanted;
  std::vector<logical::ColumnId> results;
  for (const logical::ResultColumn& result : query.results) {
    wanted.add(result.id);
    results.push_back(result.id);
  }
  const search::OrderedInput root = ordered_relation_for(workspace, query.root, wanted);
  search::Search search(workspace, chooser);
  const search::Goal goal = goal_of(root_placement(workspace, search, root), root.order);

  Plan plan{.root = search.project(search.build({&root.relation, goal}), results).node, .dop = query.hints.max_dop};
  plan.parameter_count = search.slot_count();
  for (auto [column, result] : std::views::zip(plan.root.columns, query.results)) column.name = result.name;
  return plan;
}

}  // namespace

Plan plan_query(logical::Query query, const Settings& settings, Chooser& chooser) {
  logical::rewrite(query, chooser);
  const logical::Hints& hints = query.hints;
  const std::uint32_t dop = hints.max_dop.value_or(settings.dop);
  const bool is_forced = dop > 1 && (settings.force_parallel || hints.force_parallel) && reads_a_table(query.root);
  search::Workspace workspace{query, settings, dop, is_forced};

  Plan plan = search_for_plan(workspace, chooser);
  number_nodes(plan);
  if (dop > 1 && settings.few_outer_rows && !hints.no_few_outer_rows) spread_few_outer_rows(plan, settings, dop);
  add_bitmaps(plan, chooser);
  prepare_scans(plan.root);
  return plan;
}

Plan plan_serial_query(logical::Query query, const Settings& settings) {
  query.hints.max_dop = 1;
  CostChooser chooser;
  return plan_query(std::move(query), settings, chooser);
}

}  // namespace reweave::engine
