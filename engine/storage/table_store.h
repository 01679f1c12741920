#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/storage/columns/column_writer.h"
#include "engine/storage/load_timer.h"
#include "engine/storage/schema.h"

namespace reweave::engine {

/// Appends every row of each of `columns` to the writer at the same position, in storage order.
using ColumnSource = std::function<void(std::span<const ColumnIndex> columns, std::span<ColumnWriter> writers)>;

/// The rows of a table in another order than that of storage.
struct RowOrder {
  RowOrder(std::vector<std::uint32_t> sorted_rows, std::size_t columns);

  /// The storage row at each position. It is empty if the order turns out to be that of storage.
  std::vector<std::uint32_t> rows;
  /// By column: copies in this order of those that it is sorted by, made on first use.
  std::vector<std::shared_ptr<const Column>> keys;

  std::size_t footprint() const;
};

/// All that has been loaded of one table and does not depend on its layout. Calls count as calls on the catalog, but
/// what they return never changes or moves.
class TableStore {
 public:
  TableStore(TableSchema schema, std::uint32_t rows, ColumnSource source);

  const TableSchema& schema() const { return schema_; }
  std::uint32_t rows() const { return rows_; }

  LoadTimer& timer() { return *timer_; }
  void set_timer(std::shared_ptr<LoadTimer> timer) { timer_ = std::move(timer); }

  void load(std::span<const ColumnIndex> columns);
  const StoredColumn& column(ColumnIndex column);
  const Vector& sample(ColumnIndex index);

  /// Sorts the rows by the index, the first time.
  std::shared_ptr<RowOrder> order_of(std::uint32_t index);

  std::size_t footprint() const;

 private:
  TableSchema schema_;
  std::uint32_t rows_;
  ColumnSource source_;
  std::shared_ptr<LoadTimer> timer_ = std::make_shared<LoadTimer>();
  std::vector<StoredColumn> columns_;
  std::map<ColumnIndex, Vector> samples_;
  std::vector<std::shared_ptr<RowOrder>> index_orders_;
};

}  // namespace reweave::engine
