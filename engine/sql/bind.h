#pragma once

#include <string_view>

#include "engine/plan/logical/logical.h"
#include "engine/storage/catalog.h"

namespace reweave::engine {

/// What one SELECT means in SQLite's dialect. It loads the columns that the query names, to learn their types.
/// Throws `bad_sql` or `unsupported` with the offset of the cause, and whatever the catalog throws.
logical::Query bind_sql(std::string_view sql, Catalog& catalog);

}  // namespace reweave::engine
