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

bool is_schema_table(std::string_view name) {
  return same_name(name, "sqlite_master") || same_name(name, "sqlite_schema");
}

bool is_temp_schema_table(std::string_view name) {
  return same_name(name, "sqlite_temp_master") || same_name(name, "sqlite_temp_schema");
}

[[noreturn]] void refuse_virtual_table(std::string_view name) {
  throw Error(ErrorKind::unsupported, std::format("{} is a virtual table, which is not supported", name));
}

/// Whether SQLite has a table of this name that no schema lists, such as `pragma_table_list`.
bool is_built_in_table(const SqliteConnection& connection, std::string_view name) {
  SqliteRows columns(connection, std::format("PRAGMA main.table_xinfo({})", quote_name(name)));
  return columns.next();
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
  encoding_.reset();
}

const std::vector<SqliteCatalog::Object>& SqliteCatalog::objects() {
  if (objects_) return *objects_;
  std::vector<Object> found;
  for (const SchemaName schema : {SchemaName::temp, SchemaName::main}) {
    const std::string schema_name(name_of(schema));
    // Naming the temporary schema would create it.
    if (sqlite3_db_filename(connection(), schema_name.c_str()) == nullptr) continue;
    SqliteRows row(*connection_, std::format("SELECT type, name, sql, rootpage FROM {}.sqlite_master", schema_name));
    while (row.next()) {
      std::string name(row.text(1));
      if (row.text(0) == "view") {
        found.push_back({Object::Kind::view, schema, std::move(name), std::string(select_of_view(row.text(2)))});
      } else if (row.text(0) == "table") {
        found.push_back(
            {row.integer(3) == 0 ? Object::Kind::virtual_table : Object::Kind::table, schema, std::move(name)});
      }
    }
  }
  return objects_.emplace(std::move(found));
}

const SqliteCatalog::Object* SqliteCatalog::find_object(std::string_view name, SchemaName schema) {
  for (const Object& object : objects()) {
    if (object.schema == schema && same_name(object.name, name)) return &object;
  }
  return nullptr;
}

SchemaName SqliteCatalog::schema_of(std::string_view name) {
  const bool is_temporary = is_temp_schema_table(name) || find_object(name, SchemaName::temp) != nullptr;
  return is_temporary ? SchemaName::temp : SchemaName::main;
}

Encoding SqliteCatalog::encoding() {
  if (encoding_) return *encoding_;
  SqliteRows row(*connection_, "PRAGMA encoding");
  const std::string_view name = row.next() ? row.text(0) : "";
  return encoding_.emplace(name == "UTF-16le"   ? Encoding::utf16le
                           : name == "UTF-16be" ? Encoding::utf16be
                                                : Encoding::utf8);
}

std::vector<std::string> SqliteCatalog::names() {
  return {std::from_range, objects() | std::views::transform(&Object::name)};
}

std::shared_ptr<TableStore> SqliteCatalog::open_table(std::string_view name, SchemaName schema) {
  if (schema == SchemaName::temp && (is_schema_table(name) || is_temp_schema_table(name))) {
    return import_table(connection_, {schema, "sqlite_temp_master"}, encoding());
  }
  if (is_schema_table(name)) return import_table(connection_, {schema, std::string(name)}, encoding());
  const Object* object = find_object(name, schema);
  if (object == nullptr && schema == SchemaName::main && is_built_in_table(*connection_, name))
    refuse_virtual_table(name);
  if (object == nullptr || object->kind == Object::Kind::view) return nullptr;
  if (object->kind == Object::Kind::virtual_table) refuse_virtual_table(object->name);
  return import_table(connection_, {schema, object->name, schema_of(name) != schema}, encoding());
}

std::optional<ViewSchema> SqliteCatalog::open_view(std::string_view name, SchemaName schema) {
  const Object* object = find_object(name, schema);
  if (object == nullptr || object->kind != Object::Kind::view) return std::nullopt;
  ViewSchema view{object->name, object->sql};
  SqliteRows row(*connection_, std::format("PRAGMA {}.table_info({})", name_of(schema), quote_name(name)));
  while (row.next()) view.columns.emplace_back(row.text(1));
  return view;
}

}  // namespace reweave::engine
