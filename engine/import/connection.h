#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/data/datum.h"

namespace reweave::engine {

/// A connection to SQLite, and the name of what it came from for messages.
class SqliteConnection {
 public:
  /// Borrows `handle`.
  SqliteConnection(sqlite3* handle, std::string origin);

  /// An empty database in memory.
  static SqliteConnection in_memory(std::string origin);

  /// Holds a read transaction on a database file, which it never writes or creates. Nothing if the file is no database.
  static std::optional<SqliteConnection> read_only(const std::filesystem::path& path);

  sqlite3* handle() const { return handle_.get(); }
  const std::string& origin() const { return origin_; }

  /// Throws SQLite's latest error.
  [[noreturn]] void fail() const { fail(origin_); }
  [[noreturn]] void fail(std::string_view place) const;

  void execute(const char* sql) const;

 private:
  SqliteConnection(const std::string& uri, int flags, std::string origin);

  /// Returns SQLite's code.
  int begin_snapshot() const;

  /// Whether the latest error was a hot journal, which only a writer can roll back.
  bool was_interrupted() const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::string origin_;
};

using StatementHandle = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

/// The rows of one query. What it returns is valid until the next row.
class SqliteRows {
 public:
  SqliteRows(const SqliteConnection& connection, const std::string& sql);

  sqlite3_stmt* handle() const { return statement_.get(); }

  /// Steps to the next row, if there is one.
  bool next();

  Datum datum(int column) const;
  std::int64_t integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

  /// Empty for NULL.
  std::string_view text(int column) const;

 private:
  const SqliteConnection& connection_;
  StatementHandle statement_{nullptr, sqlite3_finalize};
};

/// `name` as an identifier in SQL.
std::string quote_name(std::string_view name);

}  // namespace reweave::engine
