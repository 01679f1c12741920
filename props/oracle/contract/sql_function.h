#pragma once

#include <sqlite3.h>

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "props/sqlite/connection.h"

namespace reweave::props {

using SqlArguments = std::span<sqlite3_value*>;

/// A function that a connection has for as long as this object lives.
class LentFunction {
 public:
  /// An aggregate, usable over windows too. For each group it makes an `Accumulator{shared}`, and calls its
  /// `add(arguments)`, `remove(arguments)` and `report(context)`.
  template <class Accumulator, class Shared>
  LentFunction(const Connection& connection, std::string name, std::type_identity<Accumulator>, Shared& shared)
      : handle_(connection.handle()), name_(std::move(name)) {
    static constexpr auto accumulator = [](sqlite3_context* context) {
      auto*& slot = *static_cast<Accumulator**>(sqlite3_aggregate_context(context, sizeof(void*)));
      return slot != nullptr ? slot : slot = new Accumulator(*static_cast<Shared*>(sqlite3_user_data(context)));
    };
    require(sqlite3_create_window_function(
        handle_, name_.c_str(), -1, SQLITE_UTF8, &shared,
        [](sqlite3_context* context, int count, sqlite3_value** values) {
          accumulator(context)->add({values, values + count});
        },
        [](sqlite3_context* context) { std::unique_ptr<Accumulator>(accumulator(context))->report(context); },
        [](sqlite3_context* context) { accumulator(context)->report(context); },
        [](sqlite3_context* context, int count, sqlite3_value** values) {
          accumulator(context)->remove({values, values + count});
        },
        nullptr));
  }

  /// A scalar function, which calls `function(context, arguments)`.
  template <class Function>
  LentFunction(const Connection& connection, std::string name, Function& function)
      : handle_(connection.handle()), name_(std::move(name)) {
    const auto call = [](sqlite3_context* context, int count, sqlite3_value** values) {
      (*static_cast<Function*>(sqlite3_user_data(context)))(context, SqlArguments(values, values + count));
    };
    require(sqlite3_create_function(handle_, name_.c_str(), -1, SQLITE_UTF8, &function, call, nullptr, nullptr));
  }

  LentFunction(const LentFunction&) = delete;
  LentFunction& operator=(const LentFunction&) = delete;

  ~LentFunction() {
    sqlite3_create_function(handle_, name_.c_str(), -1, SQLITE_UTF8, nullptr, nullptr, nullptr, nullptr);
  }

 private:
  void require(int status) const {
    if (status != SQLITE_OK) throw SqliteError(sqlite3_errmsg(handle_));
  }

  sqlite3* handle_;
  std::string name_;
};

}  // namespace reweave::props
