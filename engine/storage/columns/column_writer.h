#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/storage/columns/column.h"
#include "engine/storage/columns/value_numbering.h"
#include "engine/storage/table.h"

namespace reweave::engine {

struct StoredColumn {
  std::shared_ptr<const Column> values;
  ColumnStatistics statistics;
};

/// Collects a column's values, and then picks its type and its encoding from them.
/// While there are few different values it keeps each once, so that loading takes little more memory than the result.
class ColumnWriter {
 public:
  explicit ColumnWriter(std::uint32_t expected_rows) : expected_rows_(expected_rows) {
    numbers_.reserve(expected_rows);
  }

  std::uint32_t rows() const { return static_cast<std::uint32_t>(numbers_.size()) + values_.size(); }

  void append(const Datum& datum) {
    kinds_seen_ |= bit_of(datum.kind());
    statistics_.nulls += datum.is_null() ? 1 : 0;
    values_.append(datum);
    if (numbering_ && values_.size() == rows_numbered_at_once) number_values();
  }

  /// `usual_type` is the type of a column that holds nothing but NULL.
  StoredColumn finish(Type usual_type) &&;

 private:
  /// Many at once keep one column's hash table in the cache, though rows arrive with all their columns.
  static constexpr std::uint32_t rows_numbered_at_once = 4096;

  static constexpr unsigned bit_of(Datum::Kind kind) { return 1U << static_cast<unsigned>(kind); }

  Type narrowest_type(Type usual_type) const;
  void number_values();
  void stop_numbering();
  std::unique_ptr<Column> encode(Type type);

  std::uint32_t expected_rows_;
  /// A bit for each `Datum::Kind`.
  unsigned kinds_seen_ = 0;
  ColumnStatistics statistics_;
  /// The rows are those in `numbers_` and then those in `values_`. Once the numbering has gone, all are in `values_`.
  std::optional<ValueNumbering> numbering_{std::in_place};
  std::vector<std::uint16_t> numbers_;
  TaggedValues values_;
};

}  // namespace reweave::engine
