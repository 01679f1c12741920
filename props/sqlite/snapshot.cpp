#include "props/sqlite/snapshot.h"

#include <sqlite3.h>

#include <algorithm>
#include <format>
#include <ranges>

#include "props/sqlite/needs.h"

namespace reweave::props {
namespace {

const std::string& text_at(const Row& row, std::size_t column) { return std::get<std::string>(row[column]); }
bool flag_at(const Row& row, std::size_t column) { return std::get<std::int64_t>(row[column]) != 0; }

/// A table or a view.
struct Object {
  std::string name;
  std::string sql;
  bool is_view = false;
  bool temporary = false;
  /// It is in `main`, and a temporary object has its name.
  bool shadowed = false;
  bool is_named = false;

  const char* schema() const { return temporary ? "temp" : "main"; }
  std::string full_name() const { return std::format("{}.{}", schema(), quote_name(name)); }
};

/// In the order of their creation, `main` first.
std::vector<Object> all_objects(const Connection& connection) {
  std::vector<Object> objects;
  for (const Row& row : connection.query(
           "SELECT name, sql, type = 'view', is_temp, "
           "NOT is_temp AND name COLLATE NOCASE IN (SELECT name FROM sqlite_temp_master WHERE type IN ('table', "
           "'view')) "
           "FROM (SELECT *, 0 AS is_temp FROM main.sqlite_master UNION ALL SELECT *, 1 FROM sqlite_temp_master) "
           "WHERE (type = 'view' OR type = 'table' AND rootpage > 0) AND substr(name, 1, 7) <> 'sqlite_'")) {
    objects.push_back({text_at(row, 0), text_at(row, 1), flag_at(row, 2), flag_at(row, 3), flag_at(row, 4)});
  }
  return objects;
}

/// A shadowed object is reached as `main.name`, or from the body of a view in `main`.
void mark_named(std::string_view sql, bool is_view_of_main, std::vector<Object>& objects) {
  const std::vector<std::string> names = names_in(sql);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool means_main = is_view_of_main || (i >= 2 && names[i - 2] == "main" && names[i - 1] == ".");
    for (Object& object : objects) {
      if (object.is_named || object.name.size() != names[i].size() || lower_case(object.name) != names[i]) continue;
      object.is_named = means_main || !object.shadowed;
      if (object.is_named && object.is_view) mark_named(object.sql, !object.temporary, objects);
    }
  }
}

std::vector<Object> named_objects(const Connection& connection, std::string_view sql) {
  std::vector<Object> objects = all_objects(connection);
  if (sql.empty()) return objects;
  mark_named(sql, false, objects);
  std::erase_if(objects, std::not_fn(&Object::is_named));
  return objects;
}

constexpr auto only_tables = std::views::filter([](const Object& object) { return !object.is_view; });

std::vector<View> views_among(const std::vector<Object>& objects) {
  std::vector<View> views;
  for (const Object& object : objects) {
    if (object.is_view) views.push_back({object.name, object.sql, object.temporary});
  }
  return views;
}

std::string unless_equal(const std::string& collation, const std::string& inherited) {
  return lower_case(collation) == lower_case(inherited.empty() ? "binary" : inherited) ? "" : collation;
}

void read_columns(const Connection& connection, const Object& object, Table& table) {
  const Row place{object.name, std::string(object.schema())};
  const Row traits = connection.query("SELECT wr, strict FROM pragma_table_list(?) WHERE schema = ?", place).at(0);
  table.without_rowid = flag_at(traits, 0);
  // A primary key is the rowid exactly when it has no index.
  for (const Row& row : connection.query("SELECT name, type, \"notnull\", pk AND NOT EXISTS "
                                         "(SELECT 1 FROM pragma_index_list(?1, ?2) WHERE origin = 'pk') "
                                         "FROM pragma_table_xinfo(?1, ?2)",
                                         place)) {
    Column column{text_at(row, 0), text_at(row, 1), "", flag_at(row, 2), flag_at(row, 3)};
    const char* type = nullptr;
    const char* collation = "";
    sqlite3_table_column_metadata(connection.handle(), object.schema(), table.name.c_str(), column.name.c_str(), &type,
                                  &collation, nullptr, nullptr, nullptr);
    // A type declared as "" is not the same as none.
    if (type != nullptr && column.type.empty()) column.type = "NUMERIC";
    if (flag_at(traits, 1) && lower_case(column.type) == "any") column.type.clear();
    column.collation = unless_equal(collation, "");
    table.columns.push_back(std::move(column));
  }
}

void read_indexes(const Connection& connection, const Object& object, Table& table) {
  const std::string schema = object.schema();
  for (const Row& row : connection.query("SELECT name, \"unique\", origin FROM pragma_index_list(?1, ?2) AS list "
                                         "WHERE NOT partial AND NOT EXISTS "
                                         "(SELECT 1 FROM pragma_index_xinfo(list.name, ?2) WHERE cid = -2) "
                                         "ORDER BY seq DESC",
                                         {table.name, schema})) {
    Index index{text_at(row, 0), {}, flag_at(row, 1) ? Index::Kind::unique : Index::Kind::plain};
    bool would_become_rowid = false;
    for (const Row& key :
         connection.query("SELECT cid, desc, coll FROM pragma_index_xinfo(?, ?) WHERE key", {row[0], schema})) {
      const Column& column = table.columns.at(static_cast<std::size_t>(std::get<std::int64_t>(key[0])));
      would_become_rowid = index.keys.empty() && !table.without_rowid && lower_case(column.type) == "integer";
      index.keys.push_back({column.name, flag_at(key, 1), unless_equal(text_at(key, 2), column.collation)});
    }
    if (text_at(row, 2) != "c") index.kind = Index::Kind::unique_constraint;
    if (text_at(row, 2) == "pk" && !would_become_rowid) index.kind = Index::Kind::primary_key;
    table.indexes.push_back(std::move(index));
  }
}

/// SQLite may read a table without rowids through any index that covers it.
std::string storage_order(const Table& table) {
  const auto primary = std::ranges::find(table.indexes, Index::Kind::primary_key, &Index::kind);
  if (!table.without_rowid || primary == table.indexes.end()) return "";
  return " ORDER BY " + key_list(*primary);
}

void read_rows(const Connection& connection, const Object& object, Table& table) {
  const bool hides_rowid = !table.without_rowid && std::ranges::none_of(table.columns, &Column::integer_primary_key);
  const std::string_view rowid = hides_rowid ? free_rowid_name(table) : "";
  table.rows = connection.query(std::format("SELECT *{}{} FROM {} NOT INDEXED{}", rowid.empty() ? "" : ", ", rowid,
                                            object.full_name(), storage_order(table)));
  if (rowid.empty()) return;
  for (Row& row : table.rows) {
    table.rowids.push_back(std::get<std::int64_t>(row.back()));
    row.pop_back();
  }
  if (std::ranges::equal(table.rowids, std::views::iota(std::int64_t{1}) | std::views::take(std::ssize(table.rowids))))
    table.rowids.clear();
}

TextEncoding encoding_of(const Connection& connection) {
  const auto* name = std::ranges::find(text_encoding_names, text_at(connection.query("PRAGMA encoding").at(0), 0));
  return static_cast<TextEncoding>(name - text_encoding_names.begin());
}

}  // namespace

Database read_database(const Connection& connection, std::string_view sql) {
  const std::vector<Object> objects = named_objects(connection, sql);
  Database database{.views = views_among(objects), .encoding = encoding_of(connection)};
  for (const Object& object : objects | only_tables) {
    Table& table = database.tables.emplace_back(Table{.name = object.name, .temporary = object.temporary});
    read_columns(connection, object, table);
    read_indexes(connection, object, table);
    read_rows(connection, object, table);
  }
  return database;
}

void for_each_stored_row(const Connection& connection, std::string_view sql, Shadowed shadowed,
                         const std::function<void(const Row&)>& visit) {
  std::vector<Object> objects = named_objects(connection, sql);
  if (shadowed == Shadowed::left_out) std::erase_if(objects, std::mem_fn(&Object::shadowed));
  for (const View& view : views_among(objects)) visit({view.sql});
  for (const Object& table : objects | only_tables) {
    const std::string definitions =
        std::format("SELECT sql FROM {}.sqlite_master WHERE tbl_name = ? ORDER BY name", table.schema());
    std::ranges::for_each(connection.query(definitions, {table.name}), std::cref(visit));
    Statement rows = connection.prepare(std::format("SELECT * FROM {} NOT INDEXED", table.full_name()));
    while (rows.step()) visit(rows.row());
  }
}

std::size_t count_rows(const Connection& connection, std::string_view sql) {
  std::int64_t count = 0;
  for (const Object& table : named_objects(connection, sql) | only_tables) {
    count += std::get<std::int64_t>(connection.query("SELECT count(*) FROM " + table.full_name())[0][0]);
  }
  return static_cast<std::size_t>(count);
}

std::vector<View> read_views(const Connection& connection, std::string_view sql) {
  return views_among(named_objects(connection, sql));
}

}  // namespace reweave::props
