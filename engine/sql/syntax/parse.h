#pragma once

#include <string_view>

#include "engine/sql/syntax/tree.h"

namespace reweave::engine::syntax {

/// One SELECT, with its hints and any semicolons. Throws `bad_sql` or `unsupported` at the offset of the cause.
Query parse_query(std::string_view sql);

}  // namespace reweave::engine::syntax
