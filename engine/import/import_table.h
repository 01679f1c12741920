#pragma once

#include <memory>
#include <string>

#include "engine/import/connection.h"
#include "engine/storage/table_store.h"

namespace reweave::engine {

struct TablePlace {
  SchemaName schema;
  std::string name;
  /// As in `TableSchema`.
  bool shadowed = false;
};

/// Reads the schema and counts the rows of an ordinary table. The store reads columns when it is asked for them.
std::shared_ptr<TableStore> import_table(std::shared_ptr<const SqliteConnection> connection, const TablePlace& place,
                                         Encoding encoding);

}  // namespace reweave::engine
