#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "props/model/value.h"
#include "props/slt/script.h"

namespace reweave::props::slt {

/// The values of `rows` as the format spells them, in the order that `query` asks for. Each row has a value for each
/// of the query's types.
std::vector<std::string> render(std::span<const Row> rows, const QueryRecord& query);

/// `N values hashing to MD5`.
std::string hash_line(std::span<const std::string> values);

/// How rendered `values` differ from what `query` expects, if they do.
std::optional<std::string> find_difference(std::span<const std::string> values, const QueryRecord& query);

}  // namespace reweave::props::slt
