#pragma once

#include "engine/planner/search/fragment.h"

// Each of these makes, in the workspace, the relation for a logical node and those for the nodes below it. `wanted` may
// name columns that the node does not have. The nodes outlive the workspace.

namespace reweave::engine::search {

Relation& relation_for(Workspace& workspace, const logical::Node& node, const ColumnSet& wanted);

Relation& join_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns);
Relation& aggregate_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns);
Relation& window_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns);
Relation& limit_relation(Workspace& workspace, const logical::Node& node, const ColumnSet& columns);

/// Adds `definitions` to `input`, and keeps `columns`.
Relation& project_relation(Workspace& workspace, Relation& input, std::vector<logical::Definition> definitions,
                           const ColumnSet& columns);

/// What lies below a logical sort, and the order that it asks for. A node that is no sort asks for none.
struct OrderedInput {
  Relation& relation;
  KeyList order;
};

OrderedInput ordered_relation_for(Workspace& workspace, const logical::Node& node, const ColumnSet& wanted);

/// The estimate for a node with one input.
Estimate estimate_over(Workspace& workspace, const logical::Node& node, const Relation& input);

/// `call`, reading the positions of `input`.
AggregateCall place_call(AggregateCall call, const Fragment& input);

}  // namespace reweave::engine::search
