#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// The sqllogictest format, as the files of SQLite's corpus use it.

namespace reweave::props::slt {

struct StatementRecord {
  bool must_fail = false;
};

enum class SortMode { none, rows, values };

struct QueryRecord {
  /// A letter for each column: I, R or T.
  std::string types;
  SortMode sort = SortMode::none;
  /// Queries with one label have one result.
  std::string label;
  /// A value a line, or the one line `N values hashing to MD5`.
  std::vector<std::string> expected;
};

struct Record {
  std::size_t line = 0;
  std::string sql;
  std::variant<StatementRecord, QueryRecord> kind;
};

struct Script {
  /// Those that are meant for SQLite, up to any `halt`.
  std::vector<Record> records;
  /// The queries that `skipif`, `onlyif` or `halt` keep from SQLite.
  std::size_t skipped_queries = 0;
};

/// Throws `std::runtime_error` with `origin`, the line and the cause.
Script parse_script(std::string_view text, std::string_view origin);

}  // namespace reweave::props::slt
