#include "engine/operators/table/row_store.h"

#include "engine/data/error.h"

namespace reweave::engine {

namespace {

/// Smaller batches are not worth the objects that hold them.
constexpr std::uint32_t smallest_piece = 256;

/// The same values with bytes of their own, since a few rows can keep all the bytes of a large batch alive.
Vector with_own_heap(const Vector& column) {
  VectorBuilder copy(column.type());
  copy.append(column);
  return copy.take();
}

}  // namespace

std::uint64_t cost_of_keeping(const Batch& batch) {
  constexpr std::uint64_t allocation_overhead = 48;
  return batch.footprint() + sizeof batch + allocation_overhead +
         batch.columns.size() * (sizeof(Vector) + allocation_overhead);
}

void RowStore::append(Batch batch) {
  rows_ += batch.rows;
  bytes_ += batch.footprint();
  if (batch.rows < smallest_piece) {
    tail_.append(batch);
    if (tail_.rows() >= smallest_piece) seal();
    return;
  }
  seal();
  for (Vector& column : batch.columns) {
    if (column.heap()) column = with_own_heap(column);
  }
  pieces_.push_back(std::move(batch));
}

void RowStore::seal() {
  if (tail_.rows() == 0) return;
  // A copy has none of the spare room that growing left.
  BatchBuilder exact;
  exact.append(tail_.take());
  pieces_.push_back(exact.take());
}

std::vector<Batch> RowStore::take_pieces() {
  if (tail_.rows() > 0) pieces_.push_back(tail_.take());
  return std::exchange(*this, {}).pieces_;
}

Batch RowStore::take() {
  if (pieces_.empty()) return std::exchange(*this, {}).tail_.take();
  if (rows_ > INT32_MAX) throw Error(ErrorKind::out_of_memory, "an operator would hold over 2^31 rows in memory");
  Batch whole{.rows = static_cast<std::uint32_t>(rows_)};
  std::vector<Batch> pieces = take_pieces();
  if (pieces.size() == 1) return std::move(pieces[0]);
  for (std::size_t i = 0; i < pieces[0].columns.size(); ++i) {
    VectorBuilder column(pieces[0].columns[i].type());
    column.reserve(whole.rows);
    for (Batch& piece : pieces) column.append(std::exchange(piece.columns[i], {}));
    whole.columns.push_back(column.take());
  }
  return whole;
}

}  // namespace reweave::engine
