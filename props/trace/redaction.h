#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/plan/plan.h"
#include "props/model/database.h"

namespace reweave::props {

/// Cuts a user's tables down to what `sql` and `plan` read, so that both give the same rows and the plan takes the same
/// steps. A column that must only exist is left NULL, and one that only orders rows holds ranks. The `partition`
/// settings follow suit. The rows of `database` are in storage order. `sql` may be empty, and `plan` null.
void redact(Database& database, std::vector<std::string>& settings, std::string_view sql, const engine::Plan* plan);

}  // namespace reweave::props
