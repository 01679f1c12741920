#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/run/prepared_plan.h"

// The words that all pictures of a plan share.

namespace reweave::engine {

/// `text` as valid UTF-8 that any document can hold. Tabs and line ends stay; other control characters, and bytes that
/// are no character, are spelled as `\x07`. Past `max_characters` it ends in an ellipsis. Markup is not escaped.
std::string displayable(std::string_view text, std::size_t max_characters = std::string::npos);

/// "thread zero", or such as "branch 2, 4 threads".
std::string branch_label(const PreparedPlan& prepared, BranchId branch);

/// Such as "hash, merging". Empty for a gather that does not merge.
std::string routing_label(const Exchange& exchange);

}  // namespace reweave::engine
