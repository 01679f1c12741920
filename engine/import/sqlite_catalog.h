#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "engine/storage/catalog.h"

struct sqlite3;

namespace reweave::engine {

/// The tables and views of a SQLite database. Its factories throw `bad_input`, naming the file and the cause.
class SqliteCatalog final : public Catalog {
 public:
  /// A database file or a SQL script, told apart by content. A database is opened read-only, is never created, and is
  /// read in one transaction that lasts as long as the catalog and its tables.
  static std::unique_ptr<SqliteCatalog> open(const std::filesystem::path& path);

  /// Runs `script` in a private database in memory. It cannot attach or write files, or load extensions.
  /// An error gives `origin` and the line.
  static std::unique_ptr<SqliteCatalog> from_script(std::string_view script, std::string_view origin = "script");

  /// Over a connection that outlives the catalog and its tables. Call `invalidate` after changing its data.
  static std::unique_ptr<SqliteCatalog> over(sqlite3* connection);

  /// A connection that sees the same snapshot, for an oracle. Using it counts as a call on the catalog.
  sqlite3* connection() const { return connection_.get(); }

  /// Forgets all that was loaded. Tables found before must load nothing more.
  void invalidate() { forget(); }

  std::vector<std::string> names() override;

  SqliteCatalog(std::shared_ptr<sqlite3> connection, std::string origin);

 private:
  std::shared_ptr<TableStore> open_table(std::string_view name) override;
  std::optional<ViewSchema> open_view(std::string_view name) override;

  std::shared_ptr<sqlite3> connection_;
  std::string origin_;
};

}  // namespace reweave::engine
