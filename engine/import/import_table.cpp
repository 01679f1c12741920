#include "engine/import/import_table.h"

#include <algorithm>
#include <format>
#include <map>

#include "engine/data/collation.h"
#include "engine/data/error.h"

namespace reweave::engine {
namespace {

/// Reads one table's schema, and later its columns.
class TableImporter {
 public:
  TableImporter(std::shared_ptr<const SqliteConnection> connection, const TablePlace& place)
      : connection_(std::move(connection)),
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
    const std::optional<unsigned char> reordered_from = first_reordered_byte();
    SqliteRows rows(*connection_, std::format("SELECT {} FROM {} {}", list, full_name(), storage_order()));
    while (rows.next()) {
      for (std::size_t i = 0; i < writers.size(); ++i) {
        const Datum value = rows.datum(static_cast<int>(i));
        if (reordered_from) require_same_order(value, *reordered_from, columns[i]);
        writers[i].append(value);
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
        schema_.storage_order = found.keys;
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
      clause += std::format("{} {} COLLATE {} {}", std::exchange(separator, ","), expression_of(key.column),
                            name_of(key.collation), key.descending ? "DESC" : "ASC");
    }
    return clause;
  }

  /// SQLite orders UTF-16 text by its bytes. This is the first UTF-8 byte of characters for which that order differs.
  std::optional<unsigned char> first_reordered_byte() const {
    constexpr unsigned char beyond_latin_1 = 0xc4;
    constexpr unsigned char beyond_16_bits = 0xf0;
    SqliteRows encoding(*connection_, "PRAGMA encoding");
    if (!encoding.next() || encoding.text(0) == "UTF-8") return std::nullopt;
    return encoding.text(0) == "UTF-16le" ? beyond_latin_1 : beyond_16_bits;
  }

  void require_same_order(const Datum& value, unsigned char reordered_from, ColumnIndex column) const {
    const auto is_reordered = [=](unsigned char byte) { return byte >= reordered_from; };
    if (value.kind() != Datum::Kind::text || std::ranges::none_of(value.bytes(), is_reordered)) return;
    refuse(
        std::format("the text of column {} sorts differently in UTF-16 and in UTF-8; convert the database with "
                    "`sqlite3 OLD .dump | sqlite3 NEW`",
                    schema_.columns[column].name));
  }

  std::shared_ptr<const SqliteConnection> connection_;
  /// `main` or `temp`.
  std::string home_;
  TableSchema schema_;
  std::map<ColumnIndex, std::string> custom_collations_;
};

}  // namespace

std::shared_ptr<TableStore> import_table(std::shared_ptr<const SqliteConnection> connection, const TablePlace& place) {
  TableImporter importer(std::move(connection), place);
  TableSchema schema = importer.schema();
  const std::uint32_t rows = importer.count_rows();
  return std::make_shared<TableStore>(std::move(schema), rows, std::move(importer));
}

}  // namespace reweave::engine
