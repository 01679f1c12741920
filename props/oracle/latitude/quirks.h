#pragma once

#include <optional>
#include <string>

#include "props/oracle/comparison.h"

namespace reweave::props {

/// SQLite converts some values only where its own plan happens to apply an affinity to them. This says so if the query
/// has such a place, and the rows differ by nothing but that conversion.
std::optional<Inconclusive> find_quirk(const std::string& sql, const Mismatch& mismatch);

}  // namespace reweave::props
