#include "props/sqlite/snapshot.h"

#include <sqlite3.h>

#include <algorithm>
#include <format>
#include <set>

#include "props/text/tokens.h"

namespace reweave::props {
namespace {

const std::string& text_at(const Row& row, std::size_t column) { return std::get<std::string>(row[column]); }
bool flag_at(const Row& row, std::size_t column) { return std::get<std::int64_t>(row[column]) != 0; }

/// A temporary object hides one of the same name in the main database.
constexpr std::string_view visible_schema =
    "(SELECT * FROM main.sqlite_master WHERE name COLLATE NOCASE NOT IN (SELECT name FROM sqlite_temp_master) "
    "UNION ALL SELECT * FROM sqlite_temp_master)";

/// The tables (by name) and views of a schema, in the order of their creation.
struct Objects {
  std::vector<std::string> tables;
  std::vector<View> views;
};

Objects all_objects(const Connection& connection) {
  Objects objects;
  for (const Row& row : connection.query(std::format(
           "SELECT name, sql, type = 'view' FROM {} WHERE (type = 'view' OR type = 'table' AND rootpage > 0) "
           "AND substr(name, 1, 7) <> 'sqlite_'",
           visible_schema))) {
    if (flag_at(row, 2)) {
      objects.views.push_back({text_at(row, 0), text_at(row, 1)});
    } else {
      objects.tables.push_back(text_at(row, 0));
    }
  }
  return objects;
}

void add_names(std::string_view sql, const std::vector<View>& views, std::set<std::string>& names) {
  for (const Token& token : tokenize(sql)) {
    // SQLite takes a string for a table's name too.
    const bool is_string = token.text.starts_with('\'');
    const std::string name = is_string ? lower_case(token.text.substr(1, token.text.size() - 2)) : token.key;
    if (!names.insert(name).second) continue;
    for (const View& view : views) {
      if (lower_case(view.name) == name) add_names(view.sql, views, names);
    }
  }
}

Objects named_objects(const Connection& connection, std::string_view sql) {
  Objects objects = all_objects(connection);
  if (sql.empty()) return objects;
  std::set<std::string> names;
  add_names(sql, objects.views, names);
  std::erase_if(objects.tables, [&](const std::string& table) { return !names.contains(lower_case(table)); });
  std::erase_if(objects.views, [&](const View& view) { return !names.contains(lower_case(view.name)); });
  return objects;
}

std::string unless_equal(const std::string& collation, const std::string& inherited) {
  return lower_case(collation) == lower_case(inherited.empty() ? "binary" : inherited) ? "" : collation;
}

void read_columns(const Connection& connection, Table& table) {
  const Row traits =
      connection.query("SELECT wr, strict FROM pragma_table_list(?) ORDER BY schema DESC", {table.name}).at(0);
  table.without_rowid = flag_at(traits, 0);
  // A primary key is the rowid exactly when it has no index.
  for (const Row& row : connection.query("SELECT name, type, \"notnull\", pk AND NOT EXISTS "
                                         "(SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') "
                                         "FROM pragma_table_xinfo(?1)",
                                         {table.name})) {
    Column column{text_at(row, 0), text_at(row, 1), "", flag_at(row, 2), flag_at(row, 3)};
    if (flag_at(traits, 1) && lower_case(column.type) == "any") column.type.clear();
    const char* collation = "";
    sqlite3_table_column_metadata(connection.handle(), nullptr, table.name.c_str(), column.name.c_str(), nullptr,
                                  &collation, nullptr, nullptr, nullptr);
    column.collation = unless_equal(collation, "");
    table.columns.push_back(std::move(column));
  }
}

void read_indexes(const Connection& connection, Table& table) {
  for (const Row& row : connection.query("SELECT name, \"unique\", origin FROM pragma_index_list(?) AS list "
                                         "WHERE NOT partial AND NOT EXISTS "
                                         "(SELECT 1 FROM pragma_index_xinfo(list.name) WHERE cid = -2) "
                                         "ORDER BY seq DESC",
                                         {table.name})) {
    Index index{text_at(row, 0), {}, flag_at(row, 1) ? Index::Kind::unique : Index::Kind::plain};
    bool would_become_rowid = false;
    for (const Row& key : connection.query("SELECT cid, desc, coll FROM pragma_index_xinfo(?) WHERE key", {row[0]})) {
      const Column& column = table.columns.at(static_cast<std::size_t>(std::get<std::int64_t>(key[0])));
      would_become_rowid = index.keys.empty() && !table.without_rowid && lower_case(column.type) == "integer";
      index.keys.push_back({column.name, flag_at(key, 1), unless_equal(text_at(key, 2), column.collation)});
    }
    if (text_at(row, 2) != "c") index.kind = Index::Kind::unique_constraint;
    if (text_at(row, 2) == "pk" && !would_become_rowid) index.kind = Index::Kind::primary_key;
    table.indexes.push_back(std::move(index));
  }
}

void read_rows(const Connection& connection, Table& table) {
  const bool hidden_rowid = !table.without_rowid && std::none_of(table.columns.begin(), table.columns.end(),
                                                                 [](const Column& c) { return c.integer_primary_key; });
  table.rows = connection.query(
      std::format("SELECT *{} FROM {} NOT INDEXED", hidden_rowid ? ", _rowid_" : "", quote_name(table.name)));
  if (!hidden_rowid) return;
  bool consecutive = true;
  for (Row& row : table.rows) {
    const auto next = static_cast<std::int64_t>(table.rowids.size()) + 1;
    const auto* rowid = std::get_if<std::int64_t>(&row.back());
    consecutive = consecutive && (rowid == nullptr || *rowid == next);
    table.rowids.push_back(rowid != nullptr ? *rowid : next);
    row.pop_back();
  }
  if (consecutive) table.rowids.clear();
}

Database read_objects(const Connection& connection, const Objects& objects) {
  Database database{.views = objects.views};
  for (const std::string& name : objects.tables) {
    Table& table = database.tables.emplace_back(Table{name});
    read_columns(connection, table);
    read_indexes(connection, table);
    read_rows(connection, table);
  }
  return database;
}

}  // namespace

Database read_database(const Connection& connection, std::string_view sql) {
  return read_objects(connection, named_objects(connection, sql));
}

std::optional<Database> read_stand_in(const Connection& connection, std::string_view sql) try {
  const auto names_the_schema = [](const Token& token) { return token.key.starts_with("sqlite_"); };
  if (std::ranges::any_of(tokenize(sql), names_the_schema)) return std::nullopt;
  Database database = read_database(connection, sql);
  Connection(database).prepare(sql);
  return database;
} catch (const SqliteError&) {
  return std::nullopt;
}

void for_each_stored_row(const Connection& connection, std::string_view sql,
                         const std::function<void(const Row&)>& visit) {
  const Objects objects = named_objects(connection, sql);
  for (const View& view : objects.views) visit({view.sql});
  const std::string definitions = std::format("SELECT sql FROM {} WHERE tbl_name = ? ORDER BY name", visible_schema);
  for (const std::string& table : objects.tables) {
    std::ranges::for_each(connection.query(definitions, {table}), std::cref(visit));
    Statement rows = connection.prepare(std::format("SELECT * FROM {} NOT INDEXED", quote_name(table)));
    while (rows.step()) visit(rows.row());
  }
}

std::size_t count_rows(const Connection& connection, std::string_view sql) {
  std::int64_t count = 0;
  for (const std::string& table : named_objects(connection, sql).tables) {
    count += std::get<std::int64_t>(connection.query("SELECT count(*) FROM " + quote_name(table))[0][0]);
  }
  return static_cast<std::size_t>(count);
}

std::vector<View> read_views(const Connection& connection, std::string_view sql) {
  return named_objects(connection, sql).views;
}

}  // namespace reweave::props
