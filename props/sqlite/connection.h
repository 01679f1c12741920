#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "props/model/database.h"

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_value;

namespace reweave::props {

/// SQLite refused a statement, or failed while running it. The message is SQLite's own.
class SqliteError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A prepared statement. It must not outlive its connection.
class Statement {
 public:
  Statement(sqlite3* connection, std::string_view sql);

  /// Moves to the next row, if there is one.
  bool step();
  Row row() const;

  /// Runs the statement to its end with `parameters`, and leaves it ready to run again.
  std::vector<Row> run(const Row& parameters = {});

  std::vector<std::string> column_names() const;

  /// Whether it returns rows and changes nothing.
  bool is_query() const;

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

/// A SQLite connection, for one thread at a time. Copies share it. Every failure is a `SqliteError`.
class Connection {
 public:
  /// A new database in memory that holds `database`.
  explicit Connection(const Database& database);

  /// A new database in memory, made by the statements of `script`.
  static Connection from_script(const std::string& script);

  /// Someone else's connection, which must outlive this one. Nothing is ever written through it.
  static Connection borrow(sqlite3* handle);

  sqlite3* handle() const { return handle_.get(); }
  Statement prepare(std::string_view sql) const { return {handle(), sql}; }
  std::vector<Row> query(std::string_view sql, const Row& parameters = {}) const {
    return prepare(sql).run(parameters);
  }

 private:
  explicit Connection(std::shared_ptr<sqlite3> handle) : handle_(std::move(handle)) {}

  std::shared_ptr<sqlite3> handle_;
};

Value to_value(sqlite3_value* value);

/// Such as "3.40.1". Some answers depend on it.
std::string sqlite_version();

}  // namespace reweave::props
