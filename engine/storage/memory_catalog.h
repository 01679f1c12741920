#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/storage/catalog.h"

namespace reweave::engine {

class ColumnWriter;

/// Describes a table that needs no SQLite, for tests, demonstrations and benchmarks:
///
///     TableBuilder("t", 1000).integers("k", [](std::uint32_t row) { return row % 7; }).index("t_k", {"k"}).build()
///
/// A column's function is called for each row in order, when the column is first used.
class TableBuilder {
 public:
  TableBuilder(std::string name, std::uint32_t rows);

  TableBuilder& integers(std::string name, std::function<std::int64_t(std::uint32_t row)> value_of);
  TableBuilder& reals(std::string name, std::function<double(std::uint32_t row)> value_of);
  TableBuilder& texts(std::string name, std::function<std::string(std::uint32_t row)> value_of);

  /// Any values, NULL too. They are stored as given, whatever the affinity.
  TableBuilder& column(ColumnSchema schema, std::function<Value(std::uint32_t row)> value_of);

  /// Makes this a WITHOUT ROWID table, whose rows are given in strictly ascending order of `columns`.
  /// Otherwise it gets a hidden rowid that counts from 1.
  TableBuilder& primary_key(const std::vector<std::string>& columns);

  /// An ascending index, not unique.
  TableBuilder& index(std::string name, const std::vector<std::string>& columns);
  TableBuilder& index(IndexSchema index);

  std::shared_ptr<const Table> build(std::uint32_t page_rows = Layout{}.page_rows,
                                     std::optional<Partitioning> partitioning = {}) const;

 private:
  friend class MemoryCatalog;
  using Fill = std::function<void(ColumnWriter&)>;

  template <typename AppendRow>
  TableBuilder& add(ColumnSchema schema, AppendRow append_row);
  std::vector<SortKey> ascending_keys(const std::vector<std::string>& columns) const;
  std::shared_ptr<TableStore> make_store() const;

  TableSchema schema_;
  std::uint32_t rows_;
  std::vector<Fill> fills_;
};

/// A catalog of tables that were built in memory.
class MemoryCatalog final : public Catalog {
 public:
  void add(const TableBuilder& table);
  void add(ViewSchema view);

  SchemaName schema_of(std::string_view /*name*/) override { return SchemaName::main; }
  Encoding encoding() override { return Encoding::utf8; }
  std::vector<std::string> names() override;

 private:
  std::shared_ptr<TableStore> open_table(std::string_view name, SchemaName schema) override;
  std::optional<ViewSchema> open_view(std::string_view name, SchemaName schema) override;

  std::vector<std::shared_ptr<TableStore>> stores_;
  std::vector<ViewSchema> view_schemas_;
};

}  // namespace reweave::engine
