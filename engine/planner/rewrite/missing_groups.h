#pragma once

#include <vector>

#include "engine/plan/logical/logical.h"

namespace reweave::engine::logical {

/// What a group is made of when an outer join finds no match for it.
enum class MissingGroup { no_rows, one_row_of_nulls };

/// For an aggregate that is to lie on the right of a left join. Gives new ids to the calls whose result for a missing
/// group is not NULL, and returns the definitions that restore the old ids above the join.
std::vector<Definition> fill_in_missing_groups(Query& query, Aggregate& aggregate, MissingGroup missing);

}  // namespace reweave::engine::logical
