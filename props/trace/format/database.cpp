#include <array>

#include "props/trace/format/parts.h"

namespace reweave::props {
namespace {

constexpr std::array<std::string_view, 4> index_kind_names{"plain", "unique", "unique_constraint", "primary_key"};

Json json_of_column(const Column& column) {
  return {{"name", json_of_text(column.name)},
          {"type", json_of_text(column.type)},
          {"collation", json_of_text(column.collation)},
          {"not_null", column.not_null},
          {"integer_primary_key", column.integer_primary_key}};
}

Column read_column(const Field& column) {
  return {column["name"].text(), column["type"].text(), column["collation"].text(), column["not_null"].flag(),
          column["integer_primary_key"].flag()};
}

Json json_of_index_key(const IndexKey& key) {
  return {
      {"column", json_of_text(key.column)}, {"descending", key.descending}, {"collation", json_of_text(key.collation)}};
}

IndexKey read_index_key(const Field& key) {
  return {key["column"].text(), key["descending"].flag(), key["collation"].text()};
}

Json json_of_index(const Index& index) {
  return {{"name", json_of_text(index.name)},
          {"kind", json_of_name(index.kind, index_kind_names)},
          {"keys", json_of_each(index.keys, json_of_index_key)}};
}

Index read_index(const Field& index) {
  return {index["name"].text(), index["keys"].each(read_index_key), index["kind"].named<Index::Kind>(index_kind_names)};
}

Json marked_if_temporary(bool temporary, Json object) {
  if (temporary) object["temporary"] = true;
  return object;
}

bool is_temporary(const Field& object) { return object.find("temporary").transform(&Field::flag).value_or(false); }

Json json_of_table(const Table& table) {
  return marked_if_temporary(table.temporary, {{"name", json_of_text(table.name)},
                                               {"columns", json_of_each(table.columns, json_of_column)},
                                               {"indexes", json_of_each(table.indexes, json_of_index)},
                                               {"without_rowid", table.without_rowid},
                                               {"rowids", table.rowids},
                                               {"rows", json_of_rows(table.rows)}});
}

Table read_table(const Field& field) {
  Table table{field["name"].text(),
              field["columns"].each(read_column),
              field["indexes"].each(read_index),
              field["rows"].each(&Field::row),
              field["rowids"].each(&Field::integer),
              field["without_rowid"].flag(),
              is_temporary(field)};
  for (const Row& row : table.rows) {
    if (row.size() != table.columns.size()) field["rows"].refuse("has a row of the wrong width");
  }
  if (!table.rowids.empty() && table.rowids.size() != table.rows.size()) {
    field["rowids"].refuse("does not have one for each row");
  }
  return table;
}

Json json_of_view(const View& view) {
  return marked_if_temporary(view.temporary, {{"name", json_of_text(view.name)}, {"sql", json_of_text(view.sql)}});
}

View read_view(const Field& view) { return {view["name"].text(), view["sql"].text(), is_temporary(view)}; }

}  // namespace

Json json_of_database(const Database& database) {
  Json object{{"tables", json_of_each(database.tables, json_of_table)},
              {"views", json_of_each(database.views, json_of_view)}};
  if (database.encoding != TextEncoding::utf8)
    object["encoding"] = json_of_name(database.encoding, text_encoding_names);
  return object;
}

Database read_tables(const Field& database) {
  Database tables{database["tables"].each(read_table), database["views"].each(read_view)};
  if (const auto encoding = database.find("encoding"))
    tables.encoding = encoding->named<TextEncoding>(text_encoding_names);
  return tables;
}

}  // namespace reweave::props
