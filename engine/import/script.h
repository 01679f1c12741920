#pragma once

#include <string>
#include <string_view>

#include "engine/import/connection.h"

namespace reweave::engine {

/// Runs `script`, in UTF-8 or marked UTF-16, in a new database in memory. The script can reach nothing outside it.
SqliteConnection run_script(std::string_view script, std::string origin);

/// `sql` without the spaces and comments at its start.
std::string_view skip_blanks(std::string_view sql);

/// The SELECT of a CREATE VIEW statement that SQLite has accepted.
std::string_view select_of_view(std::string_view create_view);

}  // namespace reweave::engine
