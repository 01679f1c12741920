#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/vector.h"
#include "engine/data/vector_builder.h"

namespace reweave::engine {

/// A position among a batch's columns.
using ColumnIndex = std::uint32_t;

/// Rows as columns of equal length. It may have rows and no columns, as under count(*).
struct Batch {
  std::vector<Vector> columns;
  std::uint32_t rows = 0;

  Batch slice(std::uint32_t first, std::uint32_t count) const;
  Batch gather(Selection selection) const;
  std::size_t footprint() const;
};

/// A batch that grows at its end. It takes its column types from the first rows appended.
class BatchBuilder {
 public:
  std::uint32_t rows() const { return rows_; }

  void append(const Batch& source) { append(source, 0, source.rows); }
  void append(const Batch& source, std::uint32_t first, std::uint32_t count);
  void append(const Batch& source, Selection selection);

  /// Makes room for `capacity` rows shaped like those of `model`.
  void reserve(const Batch& model, std::uint32_t capacity);

  /// The rows so far. It stays valid, though it does not grow, when more are appended.
  Batch view() const;

  /// Hands over the rows and starts again, empty.
  Batch take();

  std::size_t allocated_bytes() const;

 private:
  void adopt_types(const Batch& model);

  std::vector<VectorBuilder> columns_;
  std::uint32_t rows_ = 0;
};

}  // namespace reweave::engine
