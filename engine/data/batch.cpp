#include "engine/data/batch.h"

namespace reweave::engine {
namespace {

template <typename Columns, typename ToVector>
Batch map_columns(Columns& columns, std::size_t rows, ToVector to_vector) {
  Batch batch{.rows = static_cast<std::uint32_t>(rows)};
  batch.columns.reserve(columns.size());
  for (auto& column : columns) batch.columns.push_back(to_vector(column));
  return batch;
}

}  // namespace

Batch Batch::slice(std::uint32_t first, std::uint32_t count) const {
  return map_columns(columns, count, [&](const Vector& column) { return column.slice(first, count); });
}

Batch Batch::gather(Selection selection) const {
  return map_columns(columns, selection.size(), [&](const Vector& column) { return column.gather(selection); });
}

std::size_t Batch::footprint() const {
  std::size_t bytes = 0;
  for (const Vector& column : columns) bytes += column.footprint();
  return bytes;
}

void BatchBuilder::adopt_types(const Batch& model) {
  if (!columns_.empty()) return;
  columns_.reserve(model.columns.size());
  for (const Vector& column : model.columns) columns_.emplace_back(column.type());
}

void BatchBuilder::reserve(const Batch& model, std::uint32_t capacity) {
  adopt_types(model);
  for (VectorBuilder& column : columns_) column.reserve(capacity);
}

void BatchBuilder::append(const Batch& source, std::uint32_t first, std::uint32_t count) {
  adopt_types(source);
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].append(source.columns[i], first, count);
  rows_ += count;
}

void BatchBuilder::append(const Batch& source, Selection selection) {
  adopt_types(source);
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].append(source.columns[i], selection);
  rows_ += static_cast<std::uint32_t>(selection.size());
}

Batch BatchBuilder::view() const {
  return map_columns(columns_, rows_, [](const VectorBuilder& column) { return column.view(); });
}

Batch BatchBuilder::take() {
  return map_columns(columns_, std::exchange(rows_, 0), [](VectorBuilder& column) { return column.take(); });
}

std::size_t BatchBuilder::allocated_bytes() const {
  std::size_t bytes = 0;
  for (const VectorBuilder& column : columns_) bytes += column.allocated_bytes();
  return bytes;
}

}  // namespace reweave::engine
