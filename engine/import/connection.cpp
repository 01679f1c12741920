#include "engine/import/connection.h"

#include <cctype>
#include <format>
#include <fstream>

#include "engine/data/error.h"

namespace reweave::engine {
namespace {

constexpr int lock_patience_ms = 5000;

/// `path` is absolute.
std::string file_uri(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const unsigned char byte : path.string()) {
    uri +=
        std::isalnum(byte) != 0 || byte == '/' ? std::string(1, static_cast<char>(byte)) : std::format("%{:02X}", byte);
  }
  return uri;
}

/// Whether SQLite keeps anything in the file beside `database` whose name ends in `suffix`.
bool has_content(const std::filesystem::path& database, const char* suffix) {
  std::error_code absent;
  return std::filesystem::file_size(database.string() + suffix, absent) > 0 && !absent;
}

bool starts_as_database(const std::filesystem::path& path) {
  constexpr std::string_view header("SQLite format 3\0", 16);
  std::string start(header.size(), ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), header.size());
  return start == header;
}

ErrorKind kind_of_code(int code) {
  if (code == SQLITE_NOMEM) return ErrorKind::out_of_memory;
  return code == SQLITE_IOERR ? ErrorKind::io : ErrorKind::bad_input;
}

}  // namespace

SqliteConnection::SqliteConnection(sqlite3* handle, std::string origin)
    : handle_(handle, [](sqlite3*) { return SQLITE_OK; }), origin_(std::move(origin)) {}

SqliteConnection::SqliteConnection(const std::string& uri, int flags, std::string origin)
    : handle_(nullptr, sqlite3_close_v2), origin_(std::move(origin)) {
  sqlite3* opened = nullptr;
  // Calls on a catalog are serialised, so SQLite need not lock around each value that it hands over.
  const int code = sqlite3_open_v2(uri.c_str(), &opened, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (code != SQLITE_OK) fail();
  // Either would let SQL run native code, and some builds of SQLite turn them on.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
}

SqliteConnection SqliteConnection::in_memory(std::string origin) {
  return {":memory:", SQLITE_OPEN_READWRITE, std::move(origin)};
}

std::optional<SqliteConnection> SqliteConnection::read_only(const std::filesystem::path& path) {
  // The journal and the log lie beside the file itself, wherever the links to it are.
  std::error_code nameless;
  const std::filesystem::path file = std::filesystem::canonical(path, nameless);
  if (nameless || !std::filesystem::equivalent(file, path, nameless)) {
    if (!starts_as_database(path)) return std::nullopt;
    throw Error(ErrorKind::bad_input,
                path.string() + ": the database has been deleted or has no name, so its journal cannot be found");
  }
  SqliteConnection connection(file_uri(file), SQLITE_OPEN_READONLY, path.string());
  int code = connection.begin_snapshot();
  const bool cannot_share = (code == SQLITE_CANTOPEN || code == SQLITE_READONLY) && !connection.was_interrupted();
  if (cannot_share && has_content(file, "-wal")) {
    throw Error(ErrorKind::bad_input,
                std::format("{}: its log {}-wal cannot be read here; copy both files to a folder that you can write",
                            path.string(), file.string()));
  }
  if (cannot_share && !has_content(file, "-journal")) {
    // A database in WAL mode, in a folder that we may not write. With no log, no one has it open and it is whole.
    connection = SqliteConnection(file_uri(file) + "?immutable=1", SQLITE_OPEN_READONLY, path.string());
    code = connection.begin_snapshot();
  }
  if (code == SQLITE_NOTADB) return std::nullopt;
  if (code != SQLITE_OK) connection.fail();
  return connection;
}

bool SqliteConnection::was_interrupted() const {
  return sqlite3_extended_errcode(handle()) == SQLITE_READONLY_ROLLBACK;
}

int SqliteConnection::begin_snapshot() const {
  sqlite3_busy_timeout(handle(), lock_patience_ms);
  return sqlite3_exec(handle(), "BEGIN; SELECT 1 FROM sqlite_master LIMIT 1", nullptr, nullptr, nullptr);
}

void SqliteConnection::fail(std::string_view place) const {
  throw Error(
      kind_of_code(sqlite3_errcode(handle())),
      std::format("{}: {}", place,
                  was_interrupted() ? "a write to it was interrupted; open it once with sqlite3 to roll that back"
                                    : sqlite3_errmsg(handle())));
}

void SqliteConnection::execute(const char* sql) const {
  if (sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

SqliteRows::SqliteRows(const SqliteConnection& connection, const std::string& sql) : connection_(connection) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection.handle(), sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK) connection.fail();
  statement_.reset(prepared);
}

bool SqliteRows::next() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) connection_.fail();
  return code == SQLITE_ROW;
}

Datum SqliteRows::datum(int column) const {
  sqlite3_value* value = sqlite3_column_value(statement_.get(), column);
  const auto with_bytes = [&](Datum::Kind kind, const void* bytes) {
    const auto size = static_cast<std::size_t>(sqlite3_value_bytes(value));
    if (bytes == nullptr && size > 0) connection_.fail();
    return Datum::of_bytes(kind, {static_cast<const char*>(bytes), size});
  };
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return Datum::of_integer(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
      return Datum::of_real(sqlite3_value_double(value));
    case SQLITE_TEXT:
      return with_bytes(Datum::Kind::text, sqlite3_value_text(value));
    case SQLITE_BLOB:
      return with_bytes(Datum::Kind::blob, sqlite3_value_blob(value));
    default:
      return {};
  }
}

std::string_view SqliteRows::text(int column) const {
  const Datum value = datum(column);
  return value.has_bytes() ? value.bytes() : "";
}

std::string quote_name(std::string_view name) {
  // SQLite would take a name in double quotes for a string if it named nothing.
  std::string quoted = "`";
  for (const char byte : name) quoted.append(byte == '`' ? 2 : 1, byte);
  return quoted + "`";
}

}  // namespace reweave::engine
