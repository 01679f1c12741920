#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "props/model/value.h"

namespace reweave::props {

struct Column {
  std::string name;
  std::string type;       ///< As declared; may be empty.
  std::string collation;  ///< Empty for the default.
  bool not_null = false;
  bool integer_primary_key = false;  ///< The column is the rowid.

  bool operator==(const Column&) const = default;
};

struct IndexKey {
  std::string column;
  bool descending = false;
  std::string collation;  ///< Empty for the column's own.

  bool operator==(const IndexKey&) const = default;
};

struct Index {
  /// The last two are constraints of CREATE TABLE, whose indexes SQLite names itself.
  enum class Kind { plain, unique, unique_constraint, primary_key };

  std::string name;
  std::vector<IndexKey> keys;
  Kind kind = Kind::plain;

  bool operator==(const Index&) const = default;
};

struct Table {
  std::string name;
  std::vector<Column> columns;
  std::vector<Index> indexes;
  std::vector<Row> rows;
  /// One for each row, or empty when they are 1, 2, 3... or a column holds them.
  std::vector<std::int64_t> rowids;
  bool without_rowid = false;
  bool temporary = false;

  bool operator==(const Table&) const = default;
};

struct View {
  std::string name;
  std::string sql;  ///< The whole CREATE VIEW statement, as SQLite stores it: without TEMP.
  bool temporary = false;

  bool operator==(const View&) const = default;
};

enum class TextEncoding { utf8, utf16le, utf16be };

/// As `PRAGMA encoding` spells them.
inline constexpr std::array<std::string_view, 3> text_encoding_names{"UTF-8", "UTF-16le", "UTF-16be"};

/// A database spelled out as plain values.
struct Database {
  std::vector<Table> tables;
  std::vector<View> views;
  /// How SQLite stores the text, which decides its order and its bytes. The values here are UTF-8 all the same.
  TextEncoding encoding = TextEncoding::utf8;

  bool operator==(const Database&) const = default;
};

/// One thing to check: a query, what it reads, and how the engine is set up for it.
struct Case {
  Database database;
  std::string sql;                    ///< May end in an OPTION clause.
  std::vector<std::string> settings;  ///< Each is `name=value`.

  bool operator==(const Case&) const = default;
};

std::size_t count_rows(const Database& database);

/// Such as `"a" COLLATE NOCASE, "b" DESC`.
std::string key_list(const Index& index);

/// The statements that create the tables, indexes and views, with no rows.
std::string schema_script(const Database& database);

/// A name for the rowid that no column of `table` has taken. Empty if there is none.
std::string_view free_rowid_name(const Table& table);

/// `INSERT INTO t VALUES`. When the table has `rowids`, each row's values start with its rowid.
std::string insert_prefix(const Database& database, const Table& table);

/// The statements that create and fill `database`. For reading: SQLite may parse a REAL's last bit differently.
std::string to_script(const Database& database);

}  // namespace reweave::props
