#pragma once

#include "engine/planner/search/fragment.h"

namespace reweave::engine::search {

/// Adds each exchange that takes the rows of `relation` to where `goal` wants them. It is merging if the goal has an
/// order.
void propose_exchanges(const Workspace& workspace, Relation& relation, const Goal& goal, Proposals& proposals);

Exchange make_exchange(const Workspace& workspace, const Proposal& proposal, const Goal& goal, const Fragment& input);

/// What any exchange costs, however few its rows.
double exchange_start_cost(const Workspace& workspace);

}  // namespace reweave::engine::search
