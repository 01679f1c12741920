#pragma once

#include <memory>
#include <string>

#include "engine/import/sqlite_catalog.h"
#include "props/io/files.h"

namespace reweave::engine {

inline std::string read_dialect_file(const std::string& name) {
  return props::read_file("tests/engine/dialect/" + name, 1 << 20);
}

inline std::unique_ptr<SqliteCatalog> open_dialect_tables() {
  return SqliteCatalog::from_script(read_dialect_file("tables.sql"));
}

/// Checks `sql` against SQLite, in its rows and its headings, over `plans` parallel plans.
void expect_same_as_sqlite(SqliteCatalog& catalog, const std::string& sql, unsigned plans);

}  // namespace reweave::engine
