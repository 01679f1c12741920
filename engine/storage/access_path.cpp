#include "engine/storage/access_path.h"

#include <algorithm>
#include <numeric>

#include "engine/data/error.h"
#include "engine/storage/table_store.h"

namespace reweave::engine {
namespace {

std::shared_ptr<const Column> copy_in_order(const Column& column, Selection rows) {
  constexpr std::size_t rows_at_once = 4096;
  ColumnWriter writer(static_cast<std::uint32_t>(rows.size()));
  for (std::size_t first = 0; first < rows.size(); first += rows_at_once) {
    const Vector values = column.gather(0, rows.subspan(first, std::min(rows_at_once, rows.size() - first)));
    for (std::uint32_t row = 0; row < values.size(); ++row) writer.append(values.at(row));
  }
  return std::move(writer).finish(column.type()).values;
}

}  // namespace

PathColumn::PathColumn(std::shared_ptr<const Column> values, std::uint32_t rows, std::uint32_t page_rows)
    : values_(std::move(values)) {
  page_bounds_.reserve(rows / page_rows + 1);
  for (std::uint32_t first = 0, count = 0; first < rows; first += count) {
    count = std::min(page_rows, rows - first);
    page_bounds_.push_back(values_->bounds(first, count));
  }
}

bool PathColumn::may_hold_null() const {
  return in_place() == nullptr || std::ranges::any_of(page_bounds_, &Bounds::has_null);
}

Vector PathColumn::read(RowRange positions) const {
  if (storage_rows_.empty()) return values_->read(positions.first, positions.size());
  return values_->gather(0, storage_rows_.subspan(positions.first, positions.size()));
}

Vector PathColumn::gather(std::uint32_t first, Selection positions) const {
  if (storage_rows_.empty()) return values_->gather(first, positions);
  std::vector<std::uint32_t> rows(positions.size());
  std::transform(positions.begin(), positions.end(), rows.begin(),
                 [&](std::uint32_t position) { return storage_rows_[first + position]; });
  return values_->gather(0, rows);
}

AccessPath::AccessPath(TableStore& store, std::uint32_t page_rows, std::optional<std::uint32_t> index,
                       const Partitioning* partitioning)
    : store_(store),
      page_rows_(page_rows),
      index_(index),
      order_(index ? store.order_of(*index) : nullptr),
      columns_(store.schema().columns.size()) {
  if (partitioning != nullptr) group_by_partition(*partitioning);
}

void AccessPath::group_by_partition(const Partitioning& partitioning) {
  const Column& key = *store_.column(partitioning.column).values;
  std::vector<std::uint32_t> partition_of_row(store_.rows());
  partition_starts_.assign(partitioning.count() + 1, 0);
  for (std::uint32_t row = 0; row < store_.rows(); ++row) {
    partition_of_row[row] = partitioning.partition_of(key.at(row));
    ++partition_starts_[partition_of_row[row] + 1];
  }
  std::partial_sum(partition_starts_.begin(), partition_starts_.end(), partition_starts_.begin());

  std::vector<std::uint32_t> next = partition_starts_;
  std::vector<std::uint32_t> grouped(store_.rows());
  for (std::uint32_t position = 0; position < store_.rows(); ++position) {
    const std::uint32_t row = order_ && !order_->rows.empty() ? order_->rows[position] : position;
    grouped[next[partition_of_row[row]]++] = row;
  }
  order_ = std::make_shared<RowOrder>(std::move(grouped), columns_.size());
}

void AccessPath::prepare(ColumnIndex column) {
  if (columns_[column].is_prepared()) return;
  const LoadTimer::Interval loading(store_.timer());
  const std::shared_ptr<const Column>& stored = store_.column(column).values;
  const std::vector<SortKey>& keys = store_.schema().keys_of(index_);
  if (!order_ || order_->rows.empty()) {
    columns_[column] = PathColumn(stored, store_.rows(), page_rows_);
  } else if (std::any_of(keys.begin(), keys.end(), [&](const SortKey& key) { return key.column == column; })) {
    if (!order_->keys[column]) order_->keys[column] = copy_in_order(*stored, order_->rows);
    columns_[column] = PathColumn(order_->keys[column], store_.rows(), page_rows_);
  } else {
    columns_[column] = PathColumn(stored, order_->rows);
  }
}

const PathColumn& AccessPath::column(ColumnIndex column) const {
  ensure(columns_[column].is_prepared(), "a scan's columns are prepared before it runs");
  return columns_[column];
}

RowRange AccessPath::partition(std::int64_t number) const {
  if (number < 0 || number >= std::ssize(partition_starts_) - 1) return {};
  return {partition_starts_[number], partition_starts_[number + 1]};
}

std::size_t AccessPath::footprint() const { return partition_starts_.empty() ? 0 : order_->footprint(); }

}  // namespace reweave::engine
