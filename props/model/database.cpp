#include "props/model/database.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace reweave::props {
namespace {

std::string collate_clause(const std::string& collation) { return collation.empty() ? "" : " COLLATE " + collation; }

std::string column_definition(const Column& column) {
  return std::format("{}{}{}{}{}{}", quote_name(column.name), column.type.empty() ? "" : " ", column.type,
                     column.integer_primary_key ? " PRIMARY KEY" : "", column.not_null ? " NOT NULL" : "",
                     collate_clause(column.collation));
}

/// SQLite numbers the indexes of constraints by position. One that has lost a neighbour is created by name instead,
/// which SQLite allows only while the schema is writable.
std::string index_definition(const Table& table, const Index& index) {
  std::string create =
      std::format("CREATE {}INDEX {} ON {} ({});\n", index.kind == Index::Kind::unique ? "UNIQUE " : "",
                  quote_name(index.name), quote_name(table.name), key_list(index));
  if (!index.name.starts_with("sqlite_autoindex_")) return create;
  return std::format("PRAGMA writable_schema = ON;\n{}PRAGMA writable_schema = OFF;\n", create);
}

std::string view_definition(const View& view) {
  constexpr std::string_view create = "CREATE";
  if (!view.temporary || !view.sql.starts_with(create)) return view.sql + ";\n";
  return std::format("CREATE TEMP{};\n", view.sql.substr(create.size()));
}

std::string table_definition(const Table& table) {
  std::vector parts(std::from_range, table.columns | std::views::transform(column_definition));
  std::string indexes;
  for (const Index& index : table.indexes) {
    if (index.kind == Index::Kind::primary_key) {
      parts.push_back(std::format("PRIMARY KEY ({})", key_list(index)));
    } else if (index.kind == Index::Kind::unique_constraint) {
      parts.push_back(std::format("UNIQUE ({})", key_list(index)));
    } else {
      indexes += index_definition(table, index);
    }
  }
  return std::format("CREATE {}TABLE {} ({:n:}){};\n{}", table.temporary ? "TEMP " : "", quote_name(table.name), parts,
                     table.without_rowid ? " WITHOUT ROWID" : "", indexes);
}

}  // namespace

std::string key_list(const Index& index) {
  std::vector<std::string> keys;
  keys.reserve(index.keys.size());
  for (const IndexKey& key : index.keys) {
    keys.push_back(quote_name(key.column) + collate_clause(key.collation) + (key.descending ? " DESC" : ""));
  }
  return std::format("{:n:}", keys);
}

std::size_t count_rows(const Database& database) {
  std::size_t count = 0;
  for (const Table& table : database.tables) count += table.rows.size();
  return count;
}

std::string schema_script(const Database& database) {
  std::string script;
  if (database.encoding != TextEncoding::utf8) {
    script = std::format("PRAGMA encoding = '{}';\n", text_encoding_names[static_cast<std::size_t>(database.encoding)]);
  }
  // In this order, no CREATE INDEX meets a temporary table in place of its own.
  for (const bool temporary : {false, true}) {
    for (const Table& table : database.tables) {
      if (table.temporary == temporary) script += table_definition(table);
    }
  }
  for (const View& view : database.views) script += view_definition(view);
  return script;
}

std::string_view free_rowid_name(const Table& table) {
  for (const std::string_view name : {"_rowid_", "rowid", "oid"}) {
    if (std::ranges::none_of(table.columns, [&](const Column& column) { return lower_case(column.name) == name; }))
      return name;
  }
  return {};
}

std::string insert_prefix(const Database& database, const Table& table) {
  std::string columns;
  if (!table.rowids.empty()) {
    for (const Column& column : table.columns) columns += ", " + quote_name(column.name);
    columns = std::format(" ({}{})", free_rowid_name(table), columns);
  }
  const bool may_be_shadowed = !table.temporary && (std::ranges::any_of(database.tables, &Table::temporary) ||
                                                    std::ranges::any_of(database.views, &View::temporary));
  return std::format("INSERT INTO {}{}{} VALUES", may_be_shadowed ? "main." : "", quote_name(table.name), columns);
}

std::string to_script(const Database& database) {
  std::string script = schema_script(database);
  for (const Table& table : database.tables) {
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      Row row = table.rows[i];
      if (!table.rowids.empty()) row.insert(row.begin(), table.rowids[i]);
      script += (i == 0 ? insert_prefix(database, table) + " " : ", ") + to_sql(row);
    }
    if (!table.rows.empty()) script += ";\n";
  }
  return script;
}

}  // namespace reweave::props
