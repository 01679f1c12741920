#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/data/value.h"
#include "engine/storage/schema.h"

namespace reweave::engine {

class AccessPath;
class TableStore;

struct ColumnStatistics {
  /// An estimate, not counting NULL.
  double distinct = 0;
  std::uint32_t nulls = 0;
  /// In binary order. NULL if the column holds nothing else.
  Value min;
  Value max;
  /// Whether the values happen to ascend in storage order: NULLs first, text in binary order.
  bool ascending = true;
};

/// A row's partition is the count of boundaries at or below its key, from 0. NULL lies in partition 0.
struct Partitioning {
  ColumnIndex column = 0;
  /// The column's own.
  Collation collation = Collation::binary;
  /// Strictly ascending, and never NULL.
  std::vector<Value> boundaries;

  std::uint32_t count() const { return static_cast<std::uint32_t>(boundaries.size()) + 1; }
  std::uint32_t partition_of(const Datum& key) const;
};

/// Which order a scan reads in, and whether it reads one partition at a time.
struct PathKey {
  std::optional<std::uint32_t> index;
  bool by_partition = false;
};

/// A snapshot of a table's rows, in pages. What it holds never changes, but it is loaded piece by piece on first use.
///
/// Calls marked "loads" count as calls on the catalog, which its user serialises; they throw `bad_input` or `io` if the
/// source cannot be read. They never disturb a running query, which makes only the other calls.
class Table {
 public:
  Table(std::shared_ptr<TableStore> store, std::uint32_t page_rows, std::optional<Partitioning> partitioning = {});
  ~Table();

  const TableSchema& schema() const;
  std::uint32_t rows() const;
  std::uint32_t page_rows() const { return page_rows_; }
  const std::optional<Partitioning>& partitioning() const { return partitioning_; }

  /// Loads the missing ones among `columns` in one pass over the source. That is much quicker than a pass for each, so
  /// call it with all that a query might name before asking about any.
  void load(std::span<const ColumnIndex> columns) const;

  /// Loads. The narrowest type that holds the column's values, whatever it was declared as.
  Type type(ColumnIndex column) const;

  /// Loads.
  const ColumnStatistics& statistics(ColumnIndex column) const;

  /// Loads. The column's values in up to 1,024 scattered rows, which are the same rows for every column.
  const Vector& sample(ColumnIndex column) const;

  /// Loads all that a scan of `columns` along `key` needs, building the index if this is its first use.
  void prepare(PathKey key, std::span<const ColumnIndex> columns) const;

  /// One that has been prepared.
  const AccessPath& path(PathKey key) const;

  /// The memory of the columns and indexes loaded so far. Counts as a call on the catalog.
  std::size_t footprint() const;

 private:
  std::unique_ptr<AccessPath>& slot_of(PathKey key) const;

  std::shared_ptr<TableStore> store_;
  std::uint32_t page_rows_;
  std::optional<Partitioning> partitioning_;
  /// Never resized, and each slot is filled once.
  mutable std::vector<std::unique_ptr<AccessPath>> paths_;
};

}  // namespace reweave::engine
