#pragma once

#include <string>
#include <string_view>

#include "engine/import/connection.h"

namespace reweave::engine {

/// The text of a file of SQL, which is UTF-8 or marked UTF-16, with any line ends. `origin` names it in errors.
std::string decode_sql(std::string_view bytes, const std::string& origin);

/// Runs such a file in a new database in memory. The script can reach nothing outside it.
/// The result is a new connection to what the script committed, temporary tables included.
SqliteConnection run_script(std::string_view script, std::string origin);

/// The SELECT of a CREATE VIEW statement that SQLite has accepted.
std::string_view select_of_view(std::string_view create_view);

}  // namespace reweave::engine
