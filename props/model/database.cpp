#include "props/model/database.h"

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

std::string key_list(const Index& index) {
  std::vector<std::string> keys;
  keys.reserve(index.keys.size());
  for (const IndexKey& key : index.keys) {
    keys.push_back(quote_name(key.column) + collate_clause(key.collation) + (key.descending ? " DESC" : ""));
  }
  return std::format("({:n:})", keys);
}

std::string table_definition(const Table& table) {
  std::vector parts(std::from_range, table.columns | std::views::transform(column_definition));
  std::string indexes;
  for (const Index& index : table.indexes) {
    if (index.kind == Index::Kind::primary_key) {
      parts.push_back("PRIMARY KEY " + key_list(index));
    } else if (index.kind == Index::Kind::unique_constraint) {
      parts.push_back("UNIQUE " + key_list(index));
    } else {
      indexes += std::format("CREATE {}INDEX {} ON {} {};\n", index.kind == Index::Kind::unique ? "UNIQUE " : "",
                             quote_name(index.name), quote_name(table.name), key_list(index));
    }
  }
  return std::format("CREATE TABLE {} ({:n:}){};\n{}", quote_name(table.name), parts,
                     table.without_rowid ? " WITHOUT ROWID" : "", indexes);
}

}  // namespace

std::size_t count_rows(const Database& database) {
  std::size_t count = 0;
  for (const Table& table : database.tables) count += table.rows.size();
  return count;
}

std::string schema_script(const Database& database) {
  std::string script;
  for (const Table& table : database.tables) script += table_definition(table);
  for (const View& view : database.views) script += view.sql + ";\n";
  return script;
}

std::string insert_prefix(const Table& table) {
  std::string columns;
  if (!table.rowids.empty()) {
    for (const Column& column : table.columns) columns += ", " + quote_name(column.name);
    columns = " (_rowid_" + columns + ")";
  }
  return "INSERT INTO " + quote_name(table.name) + columns + " VALUES";
}

std::string to_script(const Database& database) {
  std::string script = schema_script(database);
  for (const Table& table : database.tables) {
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      Row row = table.rows[i];
      if (!table.rowids.empty()) row.insert(row.begin(), table.rowids[i]);
      script += (i == 0 ? insert_prefix(table) + " " : ", ") + to_sql(row);
    }
    if (!table.rows.empty()) script += ";\n";
  }
  return script;
}

}  // namespace reweave::props
