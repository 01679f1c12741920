#include "engine/operators/sort/merge.h"

#include <algorithm>

#include "engine/data/vector_writer.h"
#include "engine/operators/gallop.h"
#include "engine/operators/sort/order_code.h"

namespace reweave::engine {

bool Merge::refill(std::uint32_t source) {
  Cursor& cursor = cursors_[source];
  cursor.batch = {};
  cursor.row = 0;
  std::optional<Batch> batch = pull_(source);
  if (!batch) return false;
  cursor.batch = std::move(*batch);
  cursor.codes.resize(cursor.batch.rows);
  if (!keys_.empty()) write_order_codes(cursor.batch.columns[keys_[0].column], keys_[0], cursor.codes.data());
  return true;
}

void Merge::start() {
  cursors_.resize(sources_);
  heap_.reserve(sources_);
  for (std::uint32_t source = 0; source < sources_; ++source) {
    if (refill(source)) heap_.push_back(source);
  }
  for (std::size_t position = heap_.size() / 2; position-- > 0;) sift_down(position);
}

inline bool Merge::precedes(std::uint32_t source, std::uint32_t row, std::uint32_t other) const {
  const Cursor& a = cursors_[source];
  const Cursor& b = cursors_[other];
  if (a.codes[row] != b.codes[b.row]) return a.codes[row] < b.codes[b.row];
  const int order = compare_rows(a.batch, row, b.batch, b.row, keys_);
  return order != 0 ? order < 0 : source < other;
}

void Merge::sift_down(std::size_t position) {
  const auto is_before = [this](std::size_t a, std::size_t b) {
    return precedes(heap_[a], cursors_[heap_[a]].row, heap_[b]);
  };
  for (std::size_t child = 2 * position + 1; child < heap_.size(); child = 2 * position + 1) {
    if (child + 1 < heap_.size() && is_before(child + 1, child)) ++child;
    if (!is_before(child, position)) return;
    std::swap(heap_[child], heap_[position]);
    position = child;
  }
}

std::uint32_t Merge::leading_rows(std::uint32_t at_most) const {
  const std::uint32_t top = heap_[0];
  const std::uint32_t first = cursors_[top].row;
  const std::uint32_t count = std::min(at_most, cursors_[top].batch.rows - first);
  if (heap_.size() == 1) return count;
  const auto leads = [&](std::uint32_t row) {
    return precedes(top, row, heap_[1]) && (heap_.size() == 2 || precedes(top, row, heap_[2]));
  };
  return gallop(first + 1, first + count, leads) - first;
}

std::optional<Batch> Merge::next() {
  if (cursors_.empty()) {
    start();
  } else if (!heap_.empty() && cursors_[heap_[0]].row == cursors_[heap_[0]].batch.rows) {
    if (!refill(heap_[0])) {
      heap_[0] = heap_.back();
      heap_.pop_back();
    }
    sift_down(0);
  }
  if (heap_.empty()) return std::nullopt;

  runs_.clear();
  std::uint32_t rows = 0;
  while (rows < batch_rows_) {
    Cursor& cursor = cursors_[heap_[0]];
    const std::uint32_t count = leading_rows(batch_rows_ - rows);
    runs_.push_back({.source = heap_[0], .first = cursor.row, .count = count});
    rows += count;
    cursor.row += count;
    if (cursor.row == cursor.batch.rows) break;
    sift_down(0);
  }
  return copy_runs(rows);
}

Batch Merge::copy_runs(std::uint32_t rows) const {
  const Batch& model = cursors_[runs_[0].source].batch;
  if (runs_.size() == 1) return model.slice(runs_[0].first, rows);
  Batch merged{.rows = rows};
  merged.columns.reserve(model.columns.size());
  for (std::size_t column = 0; column < model.columns.size(); ++column) {
    merged.columns.push_back(copy_column(column, rows));
  }
  return merged;
}

Vector Merge::copy_column(std::size_t column, std::uint32_t rows) const {
  const Type type = cursors_[heap_[0]].batch.columns[column].type();
  VectorWriter writer(type, rows);
  for (const std::uint32_t source : heap_) writer.borrow_from(cursors_[source].batch.columns[column]);
  with_element(type, [&]<typename Element>(std::type_identity<Element>) {
    auto* to = writer.values<Element>();
    std::uint32_t row = 0;
    for (const auto [source, first, count] : runs_) {
      const Vector& from = cursors_[source].batch.columns[column];
      if (count == 1) {
        to[row] = from.values<Element>()[first];
      } else {
        std::copy_n(from.values<Element>() + first, count, to + row);
      }
      if (from.nulls() != nullptr) std::copy_n(from.nulls() + first, count, writer.nulls() + row);
      row += count;
    }
  });
  return std::move(writer).finish();
}

}  // namespace reweave::engine
