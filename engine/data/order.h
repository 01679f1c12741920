#pragma once

#include <cstdint>
#include <span>

#include "engine/data/batch.h"

namespace reweave::engine {

struct SortKey {
  ColumnIndex column = 0;
  bool descending = false;
  /// Where NULLs go in the output, whatever the direction. SQL's default is `!descending`.
  bool nulls_first = true;
  Collation collation = Collation::binary;

  friend bool operator==(const SortKey&, const SortKey&) = default;
};

/// Negative, zero or positive as the first value comes before, with or after the second. The types may differ.
inline int compare_cells(const Vector& a, std::uint32_t a_row, const Vector& b, std::uint32_t b_row,
                         const SortKey& key) {
  const bool a_null = a.is_null(a_row);
  const bool b_null = b.is_null(b_row);
  if (a_null || b_null) return a_null == b_null ? 0 : (a_null == key.nulls_first ? -1 : 1);
  int order = 0;
  if (a.type() == Type::integer && b.type() == Type::integer) {
    const std::int64_t x = a.values<std::int64_t>()[a_row];
    const std::int64_t y = b.values<std::int64_t>()[b_row];
    order = static_cast<int>(x > y) - static_cast<int>(x < y);
  } else {
    order = compare(a.at(a_row), b.at(b_row), key.collation);
  }
  return key.descending ? -order : order;
}

/// The same for rows of two batches with one layout.
inline int compare_rows(const Batch& a, std::uint32_t a_row, const Batch& b, std::uint32_t b_row,
                        std::span<const SortKey> keys) {
  for (const SortKey& key : keys) {
    if (const int order = compare_cells(a.columns[key.column], a_row, b.columns[key.column], b_row, key)) return order;
  }
  return 0;
}

}  // namespace reweave::engine
