#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reweave::props {

/// The queries that are one cut shorter than `sql`, the shortest first. They come from its text alone, so they serve
/// for a user's query as for a generated one, and some will not be valid.
std::vector<std::string> shorter_queries(std::string_view sql);

}  // namespace reweave::props
