#include "engine/storage/memory_catalog.h"

#include "engine/data/collation.h"
#include "engine/data/error.h"
#include "engine/storage/table_store.h"

namespace reweave::engine {

TableBuilder::TableBuilder(std::string name, std::uint32_t rows) : schema_{.name = std::move(name)}, rows_(rows) {}

template <typename AppendRow>
TableBuilder& TableBuilder::add(ColumnSchema schema, AppendRow append_row) {
  schema_.columns.push_back(std::move(schema));
  fills_.emplace_back([rows = rows_, append_row = std::move(append_row)](ColumnWriter& writer) {
    for (std::uint32_t row = 0; row < rows; ++row) append_row(writer, row);
  });
  return *this;
}

TableBuilder& TableBuilder::integers(std::string name, std::function<std::int64_t(std::uint32_t)> value_of) {
  return add(
      {.name = std::move(name), .affinity = Affinity::integer, .not_null = true},
      [of = std::move(value_of)](ColumnWriter& to, std::uint32_t row) { to.append(Datum::of_integer(of(row))); });
}

TableBuilder& TableBuilder::reals(std::string name, std::function<double(std::uint32_t)> value_of) {
  return add({.name = std::move(name), .affinity = Affinity::real, .not_null = true},
             [of = std::move(value_of)](ColumnWriter& to, std::uint32_t row) { to.append(Datum::of_real(of(row))); });
}

TableBuilder& TableBuilder::texts(std::string name, std::function<std::string(std::uint32_t)> value_of) {
  return add({.name = std::move(name), .affinity = Affinity::text, .not_null = true},
             [of = std::move(value_of)](ColumnWriter& to, std::uint32_t row) { to.append(Datum::of_text(of(row))); });
}

TableBuilder& TableBuilder::column(ColumnSchema schema, std::function<Value(std::uint32_t)> value_of) {
  return add(std::move(schema),
             [of = std::move(value_of)](ColumnWriter& to, std::uint32_t row) { to.append(of(row).datum()); });
}

std::vector<SortKey> TableBuilder::ascending_keys(const std::vector<std::string>& columns) const {
  std::vector<SortKey> keys;
  for (const std::string& name : columns) {
    const std::optional<ColumnIndex> column = schema_.find_column(name);
    if (!column) throw Error(ErrorKind::bad_input, "no such column: " + name);
    keys.push_back({.column = *column, .collation = schema_.columns[*column].collation});
  }
  return keys;
}

TableBuilder& TableBuilder::primary_key(const std::vector<std::string>& columns) {
  schema_.storage_order = ascending_keys(columns);
  return *this;
}

TableBuilder& TableBuilder::index(std::string name, const std::vector<std::string>& columns) {
  return index({std::move(name), ascending_keys(columns)});
}

TableBuilder& TableBuilder::index(IndexSchema index) {
  schema_.indexes.push_back(std::move(index));
  return *this;
}

std::shared_ptr<TableStore> TableBuilder::make_store() const {
  TableSchema schema = schema_;
  if (schema.storage_order.empty()) schema.add_hidden_rowid();
  const auto source = [fills = fills_, rows = rows_](std::span<const ColumnIndex> columns,
                                                     std::span<ColumnWriter> writers) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i] < fills.size()) {
        fills[columns[i]](writers[i]);
      } else {
        for (std::int64_t rowid = 1; rowid <= rows; ++rowid) writers[i].append(Datum::of_integer(rowid));
      }
    }
  };
  return std::make_shared<TableStore>(std::move(schema), rows_, source);
}

std::shared_ptr<const Table> TableBuilder::build(std::uint32_t page_rows,
                                                 std::optional<Partitioning> partitioning) const {
  return std::make_shared<const Table>(make_store(), page_rows, std::move(partitioning));
}

void MemoryCatalog::add(const TableBuilder& table) { stores_.push_back(table.make_store()); }

void MemoryCatalog::add(ViewSchema view) { view_schemas_.push_back(std::move(view)); }

std::vector<std::string> MemoryCatalog::names() {
  std::vector<std::string> all;
  all.reserve(stores_.size() + view_schemas_.size());
  for (const auto& store : stores_) all.push_back(store->schema().name);
  for (const ViewSchema& view : view_schemas_) all.push_back(view.name);
  return all;
}

std::shared_ptr<TableStore> MemoryCatalog::open_table(std::string_view name, SchemaName schema) {
  if (schema != SchemaName::main) return nullptr;
  for (const auto& store : stores_) {
    if (same_name(store->schema().name, name)) return store;
  }
  return nullptr;
}

std::optional<ViewSchema> MemoryCatalog::open_view(std::string_view name, SchemaName schema) {
  if (schema != SchemaName::main) return std::nullopt;
  for (const ViewSchema& view : view_schemas_) {
    if (same_name(view.name, name)) return view;
  }
  return std::nullopt;
}

}  // namespace reweave::engine
