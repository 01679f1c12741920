#include "engine/storage/table.h"

#include <algorithm>

#include "engine/data/error.h"
#include "engine/storage/access_path.h"
#include "engine/storage/table_store.h"

namespace reweave::engine {

std::uint32_t Partitioning::partition_of(const Datum& key) const { return range_of(key, boundaries, collation); }

Table::Table(std::shared_ptr<TableStore> store, std::uint32_t page_rows, std::optional<Partitioning> partitioning)
    : store_(std::move(store)),
      page_rows_(page_rows),
      partitioning_(std::move(partitioning)),
      paths_((schema().indexes.size() + 1) * 2) {
  ensure(page_rows > 0, "a page has room for a row");
}

Table::~Table() = default;

const TableSchema& Table::schema() const { return store_->schema(); }
std::uint32_t Table::rows() const { return store_->rows(); }

void Table::load(std::span<const ColumnIndex> columns) const { store_->load(columns); }
Type Table::type(ColumnIndex column) const { return store_->column(column).values->type(); }
const ColumnStatistics& Table::statistics(ColumnIndex column) const { return store_->column(column).statistics; }
const Vector& Table::sample(ColumnIndex column) const { return store_->sample(column); }

std::unique_ptr<AccessPath>& Table::slot_of(PathKey key) const {
  ensure(!key.index || *key.index < schema().indexes.size(), "a scan's index is in its table");
  ensure(!key.by_partition || partitioning_, "only a partitioned table is scanned by partition");
  return paths_[(key.index ? *key.index + std::size_t{1} : 0) * 2 + (key.by_partition ? 1 : 0)];
}

void Table::prepare(PathKey key, std::span<const ColumnIndex> columns) const {
  std::unique_ptr<AccessPath>& path = slot_of(key);
  if (!path) {
    const LoadTimer::Interval loading(store_->timer());
    std::vector<ColumnIndex> needed(std::from_range, columns);
    if (key.by_partition) needed.push_back(partitioning_->column);
    if (key.index) {
      for (const SortKey& index_key : schema().keys_of(key.index)) needed.push_back(index_key.column);
    }
    load(needed);
    path = std::make_unique<AccessPath>(*store_, page_rows_, key.index, key.by_partition ? &*partitioning_ : nullptr);
  }
  load(columns);
  for (const ColumnIndex column : columns) path->prepare(column);
}

const AccessPath& Table::path(PathKey key) const {
  const std::unique_ptr<AccessPath>& path = slot_of(key);
  ensure(path != nullptr, "a scan is prepared before it runs");
  return *path;
}

std::size_t Table::footprint() const {
  std::size_t bytes = store_->footprint();
  for (const auto& path : paths_) bytes += path ? path->footprint() : 0;
  return bytes;
}

}  // namespace reweave::engine
