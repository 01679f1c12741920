#pragma once

#include <span>
#include <string_view>

namespace reweave::engine {

/// The candidate that is the fewest edits away from `typed`, whatever their case. There is at least one candidate.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> candidates);

}  // namespace reweave::engine
