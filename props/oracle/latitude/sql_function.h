#pragma once

#include <sqlite3.h>

#include <span>
#include <string>
#include <utility>

#include "props/sqlite/connection.h"

namespace reweave::props {

using SqlArguments = std::span<sqlite3_value*>;

/// Lends a connection an aggregate function, usable over windows too, for as long as this object lives. For each
/// group it makes an `Accumulator{shared}`, and calls its `add(arguments)`, `remove(arguments)` and `report(context)`.
template <class Accumulator, class Shared>
class LentAggregate {
 public:
  LentAggregate(const Connection& connection, std::string name, Shared& shared)
      : handle_(connection.handle()), name_(std::move(name)) {
    const int status = sqlite3_create_window_function(handle_, name_.c_str(), -1, SQLITE_UTF8, &shared, add, finish,
                                                      report, remove, nullptr);
    if (status != SQLITE_OK) throw SqliteError(sqlite3_errmsg(handle_));
  }

  LentAggregate(const LentAggregate&) = delete;
  LentAggregate& operator=(const LentAggregate&) = delete;

  ~LentAggregate() {
    sqlite3_create_function(handle_, name_.c_str(), -1, SQLITE_UTF8, nullptr, nullptr, nullptr, nullptr);
  }

 private:
  static Accumulator& accumulator(sqlite3_context* context) {
    auto*& slot = *static_cast<Accumulator**>(sqlite3_aggregate_context(context, sizeof(void*)));
    if (slot == nullptr) slot = new Accumulator(*static_cast<Shared*>(sqlite3_user_data(context)));
    return *slot;
  }

  static void add(sqlite3_context* context, int count, sqlite3_value** values) {
    accumulator(context).add(SqlArguments(values, static_cast<std::size_t>(count)));
  }

  static void remove(sqlite3_context* context, int count, sqlite3_value** values) {
    accumulator(context).remove(SqlArguments(values, static_cast<std::size_t>(count)));
  }

  static void report(sqlite3_context* context) { accumulator(context).report(context); }

  static void finish(sqlite3_context* context) {
    report(context);
    delete &accumulator(context);
  }

  sqlite3* handle_;
  std::string name_;
};

}  // namespace reweave::props
