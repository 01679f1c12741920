#include "engine/import/sandbox.h"

#include <algorithm>
#include <format>
#include <utility>

#include "engine/data/collation.h"

namespace reweave::engine {
namespace {

constexpr const char* schemas[] = {"main", "temp"};

/// These choose files and folders, limit the whole process, or would undo the limits that are set here.
bool must_stay_as_it_is(std::string_view pragma) {
  constexpr std::string_view pragmas[] = {"temp_store",      "temp_store_directory", "data_store_directory",
                                          "lock_proxy_file", "journal_mode",         "max_page_count",
                                          "hard_heap_limit", "soft_heap_limit",      "threads"};
  return std::ranges::any_of(pragmas, [&](std::string_view name) { return same_name(name, pragma); });
}

std::int64_t page_size_of(const SqliteConnection& connection, const char* schema) {
  SqliteRows size(connection, std::format("PRAGMA {}.page_size", schema));
  size.next();
  return size.integer(0);
}

std::string encoding_of(const SqliteConnection& connection) {
  SqliteRows encoding(connection, "PRAGMA encoding");
  encoding.next();
  return std::string(encoding.text(0));
}

void copy_pages(const SqliteConnection& from, const SqliteConnection& to, const char* schema) {
  to.execute(std::format("PRAGMA {}.page_size = {}", schema, page_size_of(from, schema)).c_str());
  sqlite3_backup* backup = sqlite3_backup_init(to.handle(), schema, from.handle(), schema);
  if (backup == nullptr) to.fail();
  sqlite3_backup_step(backup, -1);
  if (sqlite3_backup_finish(backup) != SQLITE_OK) to.fail();
}

}  // namespace

Sandbox::Sandbox(std::string origin) : connection_(SqliteConnection::in_memory(std::move(origin))) {
  connection_.execute("PRAGMA temp_store = MEMORY");
  // VACUUM attaches a database to work in.
  sqlite3_limit(connection_.handle(), SQLITE_LIMIT_ATTACHED, 1);
  guard();
}

void Sandbox::guard() {
  constexpr std::int64_t most_bytes = std::int64_t{4} << 30;
  lift_guard();
  for (const char* schema : schemas) {
    const std::int64_t most_pages = most_bytes / page_size_of(connection_, schema);
    connection_.execute(std::format("PRAGMA {}.max_page_count = {}", schema, most_pages).c_str());
  }
  const auto ask = [](void* self, int action, const char* first, const char* second, const char*, const char*) {
    return static_cast<Sandbox*>(self)->authorise(action, first, second);
  };
  sqlite3_set_authorizer(connection_.handle(), ask, this);
}

void Sandbox::lift_guard() const { sqlite3_set_authorizer(connection_.handle(), nullptr, nullptr); }

int Sandbox::authorise(int action, const char* first, const char* second) {
  if (action == SQLITE_PRAGMA && second != nullptr) {
    page_size_was_set_ |= same_name(first, "page_size");
    return must_stay_as_it_is(first) ? SQLITE_IGNORE : SQLITE_OK;
  }
  if (action == SQLITE_ATTACH) {
    // A script's own ATTACH is refused as it is prepared. That of a plain VACUUM comes later, and names no file.
    return is_running_ && first != nullptr && *first == '\0' ? SQLITE_OK : SQLITE_DENY;
  }
  return action == SQLITE_FUNCTION && same_name(second, "load_extension") ? SQLITE_DENY : SQLITE_OK;
}

bool Sandbox::run(sqlite3_stmt* statement) {
  is_running_ = true;
  int code = SQLITE_ROW;
  while (code == SQLITE_ROW) code = sqlite3_step(statement);
  is_running_ = false;
  if (code != SQLITE_DONE) return false;
  if (std::exchange(page_size_was_set_, false)) guard();
  return true;
}

SqliteConnection Sandbox::committed_copy() {
  if (sqlite3_get_autocommit(connection_.handle()) == 0) connection_.execute("ROLLBACK");
  SqliteConnection copy = SqliteConnection::in_memory(connection_.origin());
  copy.execute(std::format("PRAGMA temp_store = MEMORY; PRAGMA encoding = '{}'", encoding_of(connection_)).c_str());
  for (const char* schema : schemas) copy_pages(connection_, copy, schema);
  return copy;
}

}  // namespace reweave::engine
