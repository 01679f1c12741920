#include "engine/import/sqlite_catalog.h"

#include <cerrno>
#include <format>
#include <fstream>
#include <ranges>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/import/import_table.h"
#include "engine/import/script.h"

namespace reweave::engine {
namespace {

[[noreturn]] void refuse_path(const std::filesystem::path& path, std::error_code cause) {
  throw Error(ErrorKind::bad_input, std::format("{}: {}", path.string(), cause.message()));
}

/// Stops early at bytes that no script holds, since the file may be huge or endless.
std::string read_script(const std::filesystem::path& path) {
  constexpr std::size_t block_size = std::size_t{64} * 1024;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::string block(block_size, ' '); file.good();) {
    file.read(block.data(), block_size);
    const std::string_view bytes(block.data(), static_cast<std::size_t>(file.gcount()));
    text += bytes;
    if (bytes.contains(std::string(4, '\0'))) return text;
  }
  if (!file.eof()) refuse_path(path, {errno, std::generic_category()});
  return text;
}

}  // namespace

SqliteCatalog::SqliteCatalog(std::shared_ptr<const SqliteConnection> connection) : connection_(std::move(connection)) {}

std::unique_ptr<SqliteCatalog> SqliteCatalog::open(const std::filesystem::path& path) {
  std::error_code cause;
  const std::filesystem::file_status status = std::filesystem::status(path, cause);
  if (cause) refuse_path(path, cause);
  if (is_directory(status)) refuse_path(path, std::make_error_code(std::errc::is_a_directory));
  // SQLite looks first: closing a descriptor of our own would drop every lock that this process holds on a database.
  if (is_regular_file(status)) {
    if (std::optional<SqliteConnection> database = SqliteConnection::read_only(path)) {
      return std::make_unique<SqliteCatalog>(std::make_shared<const SqliteConnection>(*std::move(database)));
    }
  }
  return from_script(read_script(path), path.string());
}

std::unique_ptr<SqliteCatalog> SqliteCatalog::from_script(std::string_view script, std::string_view origin) {
  return std::make_unique<SqliteCatalog>(
      std::make_shared<const SqliteConnection>(run_script(script, std::string(origin))));
}

std::unique_ptr<SqliteCatalog> SqliteCatalog::over(sqlite3* connection) {
  return std::make_unique<SqliteCatalog>(std::make_shared<const SqliteConnection>(connection, "database"));
}

sqlite3* SqliteCatalog::connection() const { return connection_->handle(); }

void SqliteCatalog::invalidate() {
  forget();
  objects_.reset();
}

const std::vector<SqliteCatalog::Object>& SqliteCatalog::objects() {
  if (objects_) return *objects_;
  std::vector<Object> found;
  // A temporary object hides another of its name. Naming the temporary schema would create it.
  for (const std::string_view schema : {"temp", "main"}) {
    if (sqlite3_db_filename(connection(), schema.data()) == nullptr) continue;
    SqliteRows row(*connection_, std::format("SELECT type, name, sql, rootpage FROM {}.sqlite_master", schema));
    while (row.next()) {
      if (row.text(0) == "view") {
        found.push_back({Object::Kind::view, std::string(row.text(1)), std::string(select_of_view(row.text(2)))});
      } else if (row.text(0) == "table") {
        found.push_back(
            {row.integer(3) == 0 ? Object::Kind::virtual_table : Object::Kind::table, std::string(row.text(1))});
      }
    }
  }
  return objects_.emplace(std::move(found));
}

const SqliteCatalog::Object* SqliteCatalog::find_object(std::string_view name) {
  for (const Object& object : objects()) {
    if (same_name(object.name, name)) return &object;
  }
  return nullptr;
}

std::vector<std::string> SqliteCatalog::names() {
  return {std::from_range, objects() | std::views::transform(&Object::name)};
}

std::shared_ptr<TableStore> SqliteCatalog::open_table(std::string_view name) {
  if (same_name(name, "sqlite_master") || same_name(name, "sqlite_schema")) {
    return import_table(connection_, std::string(name));
  }
  const Object* object = find_object(name);
  if (object == nullptr || object->kind == Object::Kind::view) return nullptr;
  if (object->kind == Object::Kind::virtual_table) {
    throw Error(ErrorKind::unsupported, std::format("{} is a virtual table, which is not supported", object->name));
  }
  return import_table(connection_, object->name);
}

std::optional<ViewSchema> SqliteCatalog::open_view(std::string_view name) {
  const Object* object = find_object(name);
  if (object == nullptr || object->kind != Object::Kind::view) return std::nullopt;
  ViewSchema view{object->name, object->sql};
  for (SqliteRows row(*connection_, std::format("PRAGMA table_info({})", quote_name(name))); row.next();) {
    view.columns.emplace_back(row.text(1));
  }
  return view;
}

}  // namespace reweave::engine
