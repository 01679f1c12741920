#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/order.h"
#include "engine/storage/schema_name.h"

namespace reweave::engine {

/// What a hidden rowid is called when columns have taken all three of its names.
inline constexpr std::string_view unnameable_rowid = "(rowid)";

struct ColumnSchema {
  std::string name;
  Affinity affinity = Affinity::blob;
  Collation collation = Collation::binary;
  bool not_null = false;
  /// A rowid that no INTEGER PRIMARY KEY stands for. It comes last, and `*` leaves it out.
  bool hidden = false;
};

/// An index on plain columns of every row. Rows with equal keys lie in storage order.
struct IndexSchema {
  std::string name;
  std::vector<SortKey> keys;
  /// No two rows have equal keys, unless one of those is NULL.
  bool unique = false;
};

struct TableSchema {
  std::string name;
  std::vector<ColumnSchema> columns;
  /// The INTEGER PRIMARY KEY or else the hidden column. A WITHOUT ROWID table has none.
  std::optional<ColumnIndex> rowid;
  /// The rowid, or the primary key of a WITHOUT ROWID table: unique and never NULL. A seek with no index uses it.
  std::vector<SortKey> storage_order;
  std::vector<IndexSchema> indexes;
  /// It is in `main`, and its bare name means a temporary table or view.
  bool shadowed = false;

  /// For people to read: `main.t` if it is shadowed, and otherwise `t`.
  std::string label() const { return shadowed ? "main." + name : name; }

  /// In any letter case. `rowid`, `oid` and `_rowid_` find the rowid unless a column has that name.
  std::optional<ColumnIndex> find_column(std::string_view column_name) const;
  std::optional<std::uint32_t> find_index(std::string_view index_name) const;

  /// The order of an index, or of storage.
  const std::vector<SortKey>& keys_of(std::optional<std::uint32_t> index) const {
    return index ? indexes[*index].keys : storage_order;
  }

  /// Appends a hidden rowid and stores the rows in its order.
  void add_hidden_rowid();
};

struct ViewSchema {
  std::string name;
  /// The SELECT statement alone.
  std::string sql;
  /// As SQLite names them, whether the view declares them or not.
  std::vector<std::string> columns;
};

/// The affinity of a column declared with `type_name`, such as `VARCHAR(20)`.
Affinity affinity_of_type_name(std::string_view type_name);

}  // namespace reweave::engine
