#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "engine/storage/catalog.h"

struct sqlite3;

namespace reweave::engine {

class SqliteConnection;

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
  sqlite3* connection() const;

  /// Forgets all that was loaded, and the layout's partitions. Tables found before must load nothing more.
  void invalidate();

  SchemaName schema_of(std::string_view name) override;
  Encoding encoding() override;
  std::vector<std::string> names() override;

  explicit SqliteCatalog(std::shared_ptr<const SqliteConnection> connection);

 private:
  struct Object {
    enum class Kind { table, virtual_table, view };

    Kind kind;
    SchemaName schema;
    std::string name;
    /// The SELECT of a view.
    std::string sql;
  };

  const std::vector<Object>& objects();
  const Object* find_object(std::string_view name, SchemaName schema);

  std::shared_ptr<TableStore> open_table(std::string_view name, SchemaName schema) override;
  std::optional<ViewSchema> open_view(std::string_view name, SchemaName schema) override;

  std::shared_ptr<const SqliteConnection> connection_;
  std::optional<std::vector<Object>> objects_;
  std::optional<Encoding> encoding_;
};

}  // namespace reweave::engine
