#pragma once

#include <string>
#include <string_view>

#include "props/sqlite/snapshot.h"

// A checksum is sixteen hexadecimal digits, the same on every machine.

namespace reweave::props {

std::string checksum_of_text(std::string_view text);

/// Of the definitions and rows of the tables and views that `sql` names, or of all if it is empty. It reads through
/// SQLite, since closing the file itself would drop the locks that hold the snapshot.
std::string checksum_of_tables(const Connection& connection, std::string_view sql,
                               Shadowed shadowed = Shadowed::included);

}  // namespace reweave::props
