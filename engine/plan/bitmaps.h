#pragma once

#include <vector>

#include "engine/plan/plan.h"

namespace reweave::engine {

/// A scan that may test a hash join's bitmap.
struct BitmapTarget {
  const PlanNode* scan = nullptr;
  /// Among the columns read, one for each key of the join.
  std::vector<ColumnIndex> columns;
};

/// The scans on the probe side of `hash_join` that can drop the rows whose keys its build side lacks, without changing
/// its output.
std::vector<BitmapTarget> bitmap_targets(const PlanNode& hash_join);

}  // namespace reweave::engine
