#pragma once

#include <sqlite3.h>

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/data/value.h"
#include "engine/import/functions/result_cache.h"

namespace reweave::engine {

/// A connection to an empty database, on which SQLite computes formulas. One thread may use it at a time.
class Calculator {
 public:
  explicit Calculator(Encoding encoding);

  Encoding encoding() const { return encoding_; }

  /// Prepared on first use, and valid as long as this object.
  sqlite3_stmt* statement_of(std::string_view formula);

  void compute(sqlite3_stmt* statement, std::span<const Datum> arguments, Value& result);

 private:
  Value run(sqlite3_stmt* statement, std::span<const Datum> arguments) const;
  Value read_result(sqlite3_stmt* statement) const;
  void check(int code) const;

  Encoding encoding_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> connection_{nullptr, sqlite3_close_v2};
  std::map<std::string, std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>, std::less<>> statements_;
  ResultCache cache_;
};

}  // namespace reweave::engine
