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

/// The place in the heap of the earlier child of `parent`, or one past the heap if it has none.
inline std::size_t Merge::earlier_child(std::size_t parent) const {
  const std::size_t child = 2 * parent + 1;
  if (child + 1 >= heap_.size()) return child;
  return precedes(heap_[child + 1], cursors_[heap_[child + 1]].row, heap_[child]) ? child + 1 : child;
}

void Merge::sift_down(std::size_t position) {
  for (std::size_t child = earlier_child(position); child < heap_.size(); child = earlier_child(position)) {
    if (precedes(heap_[position], cursors_[heap_[position]].row, heap_[child])) return;
    std::swap(heap_[child], heap_[position]);
    position = child;
  }
}

std::optional<Batch> Merge::next() {
  if (cursors_.empty()) {
    start();
  } else if (!heap_.empty()) {
    if (cursors_[heap_[0]].row == cursors_[heap_[0]].batch.rows && !refill(heap_[0])) {
      heap_[0] = heap_.back();
      heap_.pop_back();
    }
    sift_down(0);
  }
  if (heap_.empty()) return std::nullopt;

  runs_.clear();
  std::uint32_t rows = 0;
  for (;;) {
    const std::uint32_t top = heap_[0];
    const std::size_t rival = earlier_child(0);
    Cursor& cursor = cursors_[top];
    const std::uint32_t first = cursor.row;
    const std::uint32_t end = first + std::min(batch_rows_ - rows, cursor.batch.rows - first);
    const auto leads = [&](std::uint32_t row) { return precedes(top, row, heap_[rival]); };
    cursor.row = rival < heap_.size() ? gallop(first + 1, end, leads) : end;
    runs_.push_back({.source = top, .first = first, .count = cursor.row - first});
    rows += cursor.row - first;
    if (cursor.row == end) break;
    std::swap(heap_[0], heap_[rival]);
    sift_down(rival);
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
