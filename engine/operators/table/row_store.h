#pragma once

#include <cstdint>
#include <vector>

#include "engine/data/batch.h"

namespace reweave::engine {

/// The memory of a batch's rows and of the objects that hold them.
std::uint64_t cost_of_keeping(const Batch& batch);

/// Collects any number of rows. It grows in pieces rather than by doubling, so what it counts is what it takes.
class RowStore {
 public:
  void append(Batch batch);

  std::uint64_t rows() const { return rows_; }
  std::uint64_t bytes() const { return bytes_; }

  /// Each hands over the rows in order and starts again, empty. With no rows there are no columns.
  /// Joining the pieces takes room for one more column.
  std::vector<Batch> take_pieces();
  Batch take();

 private:
  void seal();

  std::vector<Batch> pieces_;
  BatchBuilder tail_;
  std::uint64_t rows_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace reweave::engine
