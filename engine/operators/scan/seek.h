#pragma once

#include <vector>

#include "engine/expr/evaluate.h"
#include "engine/plan/plan.h"
#include "engine/storage/access_path.h"

namespace reweave::engine {

/// The part of `within`, which is sorted by `keys`, that `seek` asks for.
RowRange find_range(const Seek& seek, const std::vector<SortKey>& keys, const AccessPath& path, RowRange within,
                    Parameters parameters);

}  // namespace reweave::engine
