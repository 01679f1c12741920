#pragma once

#include <optional>
#include <string>

#include "props/oracle/comparison.h"

namespace reweave::props {

/// SQLite converts the left side of IN in place, which changes a group's value for its other uses. This says so if the
/// query may have such a place, and the rows differ by nothing but that conversion.
std::optional<Inconclusive> find_quirk(const std::string& sql, const Mismatch& mismatch);

}  // namespace reweave::props
