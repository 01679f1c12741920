#pragma once

#include <cstdint>
#include <memory>

#include "engine/storage/columns/column.h"
#include "engine/storage/columns/plain_columns.h"
#include "engine/storage/table.h"

namespace reweave::engine {

struct StoredColumn {
  std::shared_ptr<const Column> values;
  ColumnStatistics statistics;
};

/// Collects a column's values, and then picks its type and its encoding from them.
class ColumnWriter {
 public:
  explicit ColumnWriter(std::uint32_t expected_rows) { values_.reserve(expected_rows); }

  std::uint32_t rows() const { return values_.size(); }

  void append(const Datum& datum) {
    kinds_seen_ |= bit_of(datum.kind());
    values_.append(datum);
  }

  /// `usual_type` is the type of a column that holds nothing but NULL.
  StoredColumn finish(Type usual_type) &&;

 private:
  static constexpr unsigned bit_of(Datum::Kind kind) { return 1U << static_cast<unsigned>(kind); }

  Type narrowest_type(Type usual_type) const;

  TaggedValues values_;
  unsigned kinds_seen_ = 0;
};

}  // namespace reweave::engine
