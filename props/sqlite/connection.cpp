#include "props/sqlite/connection.h"

#include <sqlite3.h>

namespace reweave::props {
namespace {

/// Binds without copying, so the value must last until the statement is reset.
struct ParameterBinder {
  sqlite3_stmt* statement;
  int position;

  int operator()(Null) const { return sqlite3_bind_null(statement, position); }
  int operator()(std::int64_t integer) const { return sqlite3_bind_int64(statement, position, integer); }
  int operator()(double real) const { return sqlite3_bind_double(statement, position, real); }
  int operator()(const std::string& text) const {
    return sqlite3_bind_text64(statement, position, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(const Blob& blob) const {
    return sqlite3_bind_blob64(statement, position, blob.bytes.data(), blob.bytes.size(), SQLITE_STATIC);
  }
};

void require_ok(int status, sqlite3* connection) {
  if (status != SQLITE_OK) throw SqliteError(sqlite3_errmsg(connection));
}

void insert_rows(const Connection& connection, const Database& database, const Table& table) {
  if (table.rows.empty()) return;
  std::string parameters = table.rowids.empty() ? " (?" : " (?, ?";
  for (std::size_t i = 1; i < table.columns.size(); ++i) parameters += ", ?";
  Statement insert = connection.prepare(insert_prefix(database, table) + parameters + ")");
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    Row row = table.rows[i];
    if (!table.rowids.empty()) row.insert(row.begin(), table.rowids.at(i));
    insert.run(row);
  }
}

}  // namespace

Statement::Statement(sqlite3* connection, std::string_view sql) : handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  require_ok(sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &handle, nullptr), connection);
  if (handle == nullptr) throw SqliteError("there is no statement");
  handle_.reset(handle);
}

bool Statement::step() {
  const int status = sqlite3_step(handle_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) require_ok(status, sqlite3_db_handle(handle_.get()));
  return status == SQLITE_ROW;
}

Row Statement::row() const {
  const int width = sqlite3_column_count(handle_.get());
  Row row;
  row.reserve(static_cast<std::size_t>(width));
  for (int i = 0; i < width; ++i) row.push_back(to_value(sqlite3_column_value(handle_.get(), i)));
  return row;
}

std::vector<Row> Statement::run(const Row& parameters) {
  int position = 0;
  for (const Value& value : parameters) {
    require_ok(std::visit(ParameterBinder{handle_.get(), ++position}, value), sqlite3_db_handle(handle_.get()));
  }
  std::vector<Row> rows;
  while (step()) rows.push_back(row());
  sqlite3_reset(handle_.get());
  return rows;
}

std::vector<std::string> Statement::column_names() const {
  std::vector<std::string> names(static_cast<std::size_t>(sqlite3_column_count(handle_.get())));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = sqlite3_column_name(handle_.get(), static_cast<int>(i));
  return names;
}

bool Statement::is_query() const {
  return sqlite3_stmt_readonly(handle_.get()) != 0 && sqlite3_column_count(handle_.get()) > 0;
}

Connection::Connection(const Database& database) : Connection(from_script("BEGIN;" + schema_script(database))) {
  for (const Table& table : database.tables) insert_rows(*this, database, table);
  query("COMMIT");
}

Connection Connection::from_script(const std::string& script) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(":memory:", &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection connection(std::shared_ptr<sqlite3>(handle, sqlite3_close_v2));
  require_ok(status, handle);
  // A script may come from someone else's trace, and has no business with files.
  sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);
  require_ok(sqlite3_exec(handle, script.c_str(), nullptr, nullptr, nullptr), handle);
  return connection;
}

Connection Connection::borrow(sqlite3* handle) {
  return Connection(std::shared_ptr<sqlite3>(handle, [](sqlite3*) {}));
}

Value to_value(sqlite3_value* value) {
  const auto bytes = [value](const void* data) {
    const auto size = static_cast<std::size_t>(sqlite3_value_bytes(value));
    return size == 0 ? std::string() : std::string(static_cast<const char*>(data), size);
  };
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return static_cast<std::int64_t>(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
      return sqlite3_value_double(value);
    case SQLITE_TEXT:
      return bytes(sqlite3_value_text(value));
    case SQLITE_BLOB:
      return Blob{bytes(sqlite3_value_blob(value))};
    default:
      return Null{};
  }
}

std::string sqlite_version() { return sqlite3_libversion(); }

}  // namespace reweave::props
