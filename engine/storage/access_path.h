#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/storage/columns/column.h"
#include "engine/storage/table.h"

namespace reweave::engine {

struct RowOrder;

/// The positions from `first` up to, but not including, `end`.
struct RowRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - first; }
  bool empty() const { return first == end; }
};

/// A column as one access path sees it: by position in the path's order.
class PathColumn {
 public:
  PathColumn() = default;

  /// `values` lie in the path's order.
  PathColumn(std::shared_ptr<const Column> values, std::uint32_t rows, std::uint32_t page_rows);

  /// `values` lie in storage order, and `storage_rows` has the row for each position.
  PathColumn(std::shared_ptr<const Column> values, Selection storage_rows)
      : values_(std::move(values)), storage_rows_(storage_rows) {}

  bool is_prepared() const { return values_ != nullptr; }

  /// The values if they lie in the path's order, as its keys always do. Otherwise null.
  const Column* in_place() const { return storage_rows_.empty() ? values_.get() : nullptr; }

  /// Only for a column that lies in place.
  const Bounds& bounds_of_page(std::uint32_t page) const { return page_bounds_[page]; }

  bool may_hold_null() const;

  Vector read(RowRange positions) const;

  /// `positions` count from `first`.
  Vector gather(std::uint32_t first, Selection positions) const;

 private:
  std::shared_ptr<const Column> values_;
  Selection storage_rows_;
  std::vector<Bounds> page_bounds_;
};

/// A table's rows in the order in which a scan reads them, cut into pages. By partition, they lie one partition after
/// another. Any thread may read the columns that have been prepared, even while another is being prepared.
class AccessPath {
 public:
  /// These two count as calls on the catalog. `store` outlives the path.
  AccessPath(TableStore& store, std::uint32_t page_rows, std::optional<std::uint32_t> index,
             const Partitioning* partitioning);
  void prepare(ColumnIndex column);

  const PathColumn& column(ColumnIndex column) const;

  /// Empty if there is no such partition.
  RowRange partition(std::int64_t number) const;

  /// Not counting what it shares with the store.
  std::size_t footprint() const;

 private:
  void group_by_partition(const Partitioning& partitioning);

  TableStore& store_;
  std::uint32_t page_rows_;
  std::optional<std::uint32_t> index_;
  /// Null in storage order.
  std::shared_ptr<RowOrder> order_;
  std::vector<std::uint32_t> partition_starts_;
  std::vector<PathColumn> columns_;
};

}  // namespace reweave::engine
