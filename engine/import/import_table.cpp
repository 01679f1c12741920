#include "engine/import/import_table.h"

#include <algorithm>
#include <format>
#include <map>

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/data/utf16.h"

namespace reweave::engine {
namespace {

/// Reads one table's schema, and later its columns.
class TableImporter {
 public:
  TableImporter(std::shared_ptr<const SqliteConnection> connection, const TablePlace& place, Encoding encoding)
      : connection_(std::move(connection)),
        encoding_(encoding),
        home_(name_of(place.schema)),
        schema_{.name = place.name, .shadowed = place.shadowed} {
    const std::vector<ColumnIndex> primary_key = read_columns();
    const bool key_has_index = read_indexes();
    if (!schema_.storage_order.empty()) return;
    // Only an INTEGER PRIMARY KEY needs no index, and that is the rowid.
    if (primary_key.size() == 1 && !key_has_index) {
      schema_.rowid = primary_key[0];
      schema_.columns[primary_key[0]].not_null = true;
      schema_.storage_order = {{.column = primary_key[0]}};
    } else {
      schema_.add_hidden_rowid();
    }
  }

  const TableSchema& schema() const { return schema_; }

  std::uint32_t count_rows() const {
    constexpr std::int64_t most_rows = INT32_MAX;
    SqliteRows count(*connection_, std::format("SELECT count(*) FROM {} NOT INDEXED", full_name()));
    count.next();
    if (count.integer(0) > most_rows) refuse(std::format("it has more than {} rows", most_rows));
    return static_cast<std::uint32_t>(count.integer(0));
  }

  void operator()(std::span<const ColumnIndex> columns, std::span<ColumnWriter> writers) const {
    std::string list;
    for (const ColumnIndex column : columns) {
      if (const auto custom = custom_collations_.find(column); custom != custom_collations_.end()) {
        refuse(std::format("column {} has the custom collation {}", schema_.columns[column].name, custom->second));
      }
      list += (list.empty() ? "" : ", ") + expression_of(column);
    }
    SqliteRows rows(*connection_, std::format("SELECT {} FROM {} {}", list, full_name(), storage_order()));
    while (rows.next()) {
      for (std::size_t i = 0; i < writers.size(); ++i) {
        if (encoding_ != Encoding::utf8) require_convertible_text(rows, static_cast<int>(i), columns[i]);
        writers[i].append(rows.datum(static_cast<int>(i)));
      }
    }
  }

 private:
  std::string full_name() const { return std::format("{}.{}", home_, quote_name(schema_.name)); }

  SqliteRows pragma(std::string_view name, std::string_view argument) const {
    return {*connection_, std::format("PRAGMA {}.{}({})", home_, name, quote_name(argument))};
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(ErrorKind::unsupported,
                std::format("{}: table {} is not supported: {}", connection_->origin(), schema_.label(), cause));
  }

  /// Returns those of the primary key.
  std::vector<ColumnIndex> read_columns() {
    enum : int { name = 1, not_null = 3, place_in_key = 5 };
    std::vector<ColumnIndex> primary_key;
    for (SqliteRows row = pragma("table_xinfo", schema_.name); row.next();) {
      const auto index = static_cast<ColumnIndex>(schema_.columns.size());
      ColumnSchema column{.name = std::string(row.text(name)), .not_null = row.integer(not_null) != 0};
      const char* type = nullptr;
      const char* collation = nullptr;
      if (sqlite3_table_column_metadata(connection_->handle(), home_.c_str(), schema_.name.c_str(), column.name.c_str(),
                                        &type, &collation, nullptr, nullptr, nullptr) != SQLITE_OK) {
        connection_->fail();
      }
      column.affinity = affinity_of(type);
      if (!collation_named(collation)) custom_collations_[index] = collation;
      column.collation = collation_named(collation).value_or(Collation::binary);
      if (row.integer(place_in_key) != 0) primary_key.push_back(index);
      schema_.columns.push_back(std::move(column));
    }
    return primary_key;
  }

  /// `type` is null if none was declared. One declared as `""` is a type like any other that SQLite does not know.
  Affinity affinity_of(const char* type) const {
    if (type == nullptr || (same_name(type, "any") && is_strict_table())) return Affinity::blob;
    return *type == '\0' ? Affinity::numeric : affinity_of_type_name(type);
  }

  bool is_strict_table() const {
    enum : int { strict = 5 };
    SqliteRows row = pragma("table_list", schema_.name);
    return row.next() && row.integer(strict) != 0;
  }

  /// Leaves out partial indexes, and those on expressions or custom collations. Returns whether the primary key has
  /// one.
  bool read_indexes() {
    enum : int { name = 1, unique = 2, origin = 3, partial = 4 };
    bool key_has_index = false;
    for (SqliteRows row = pragma("index_list", schema_.name); row.next();) {
      const IndexKeys found = read_keys(row.text(name));
      const bool is_primary = row.text(origin) == "pk";
      key_has_index |= is_primary;
      if (is_primary && !found.points_at_rowid) {
        if (!found.is_usable) refuse("its primary key has a custom collation");
        // The rows come in SQLite's order, whereas the engine sorts its own copy of an index.
        schema_.storage_order = found.keys;
        for (SortKey& key : schema_.storage_order) key.collation = ordering_of(key.collation, encoding_);
      } else if (found.is_usable && row.integer(partial) == 0) {
        schema_.indexes.push_back({std::string(row.text(name)), found.keys, row.integer(unique) != 0});
      }
    }
    // SQLite lists the newest first.
    std::reverse(schema_.indexes.begin(), schema_.indexes.end());
    return key_has_index;
  }

  struct IndexKeys {
    std::vector<SortKey> keys;
    bool is_usable = true;
    bool points_at_rowid = false;
  };

  IndexKeys read_keys(std::string_view index) const {
    enum : int { column = 1, descending = 3, collation = 4, is_key = 5 };
    IndexKeys found;
    for (SqliteRows row = pragma("index_xinfo", index); row.next();) {
      const auto position = static_cast<ColumnIndex>(row.integer(column));
      const std::optional<Collation> known = collation_named(row.text(collation));
      if (row.integer(is_key) == 0) {
        found.points_at_rowid |= row.integer(column) == -1;
      } else if (row.integer(column) < 0 || !known || custom_collations_.contains(position)) {
        found.is_usable = false;
      } else {
        found.keys.push_back({position, row.integer(descending) != 0, row.integer(descending) == 0, *known});
      }
    }
    return found;
  }

  bool is_unnameable(ColumnIndex column) const {
    return schema_.columns[column].hidden && schema_.columns[column].name == unnameable_rowid;
  }

  std::string expression_of(ColumnIndex column) const {
    return is_unnameable(column) ? "row_number() OVER ()" : quote_name(schema_.columns[column].name);
  }

  /// Without this, SQLite might read a covering index in place of the table, or read the table backwards.
  std::string storage_order() const {
    std::string clause = "NOT INDEXED";
    if (schema_.rowid && is_unnameable(*schema_.rowid)) return clause;
    const char* separator = " ORDER BY";
    for (const SortKey& key : schema_.storage_order) {
      const Collation collation = encoding_of(key.collation) == Encoding::utf8 ? key.collation : Collation::binary;
      clause += std::format("{} {} COLLATE {} {}", std::exchange(separator, ","), expression_of(key.column),
                            name_of(collation), key.descending ? "DESC" : "ASC");
    }
    return clause;
  }

  void require_convertible_text(const SqliteRows& row, int place, ColumnIndex column) const {
    if (sqlite3_column_type(row.handle(), place) != SQLITE_TEXT) return;
    const auto* units = static_cast<const char*>(sqlite3_column_text16(row.handle(), place));
    if (units == nullptr) connection_->fail();
    if (!is_convertible({units, static_cast<std::size_t>(sqlite3_column_bytes16(row.handle(), place))})) {
      refuse(std::format("column {} holds {}", schema_.columns[column].name, inconvertible_text));
    }
  }

  std::shared_ptr<const SqliteConnection> connection_;
  Encoding encoding_;
  /// `main` or `temp`.
  std::string home_;
  TableSchema schema_;
  std::map<ColumnIndex, std::string> custom_collations_;
};

}  // namespace

std::shared_ptr<TableStore> import_table(std::shared_ptr<const SqliteConnection> connection, const TablePlace& place,
                                         Encoding encoding) {
  TableImporter importer(std::move(connection), place, encoding);
  TableSchema schema = importer.schema();
  const std::uint32_t rows = importer.count_rows();
  return std::make_shared<TableStore>(std::move(schema), rows, std::move(importer));
}

}  // namespace reweave::engine
