#pragma once

#include <optional>
#include <vector>

#include "engine/plan/plan.h"

// What follows from a plan's structure. Apart from `number_nodes`, these need each node to have the right number of
// inputs, and its positions to be in range.

namespace reweave::engine {

/// The part that the node's operation shares with the other joins, or aggregates. Null if it is not one.
const Join* as_join(const PlanNode& node);
const Aggregate* as_aggregate(const PlanNode& node);

/// The columns of a join's left input, then those of its right.
std::vector<OutputColumn> paired_columns(const PlanNode& join);

/// The columns among which a join's `outputs` choose.
std::vector<OutputColumn> offered_columns(const PlanNode& join);

/// The columns that a scan reads. This loads.
std::vector<OutputColumn> read_columns(const Scan& scan);

/// The columns that the node outputs, given those of its inputs. A scan gives all that it reads, and a constant scan
/// without rows keeps those that it has.
std::vector<OutputColumn> derive_columns(const PlanNode& node);

/// Where an output column has the values of an input's column.
struct ColumnOrigin {
  std::size_t input = 0;
  ColumnIndex column = 0;
};

/// Nothing for a column that the node computes. A concatenation names its first input.
std::optional<ColumnOrigin> origin_of(const PlanNode& node, ColumnIndex column);

bool depends_on_ties(const WindowCall& call);

/// Sets each node's id, and their count.
void number_nodes(Plan& plan);

/// Loads the columns and builds the indexes that the scans at and below `root` need. It counts as a call on the tables'
/// catalog, and costs next to nothing the second time.
void prepare_scans(const PlanNode& root);

}  // namespace reweave::engine
