#pragma once

#include <algorithm>
#include <cmath>

// The cost model. Its unit is about the work of passing one row through a simple filter and an aggregate. A width is a
// count of columns, in which text counts double.

namespace reweave::engine::search::cost {

/// Starting a branch's workers and waiting for them.
inline constexpr double exchange_start = 10'000;
/// Opening the inner side of a loop join.
inline constexpr double loop_run = 100;
inline constexpr double seek = 40;

// For each row.
inline constexpr double scan_row = 0.1;
inline constexpr double scan_column = 0.1;
/// A column that an index does not hold, and fetches from wherever the row lies.
inline constexpr double lookup_column = 3;
inline constexpr double expression = 0.3;
inline constexpr double copy_column = 0.3;
inline constexpr double hash_key = 0.7;
inline constexpr double bitmap_test = 0.7;
inline constexpr double hash_insert = 3;
inline constexpr double merge_step = 1.5;
/// A pair of rows that a join forms only to test its residual.
inline constexpr double candidate_pair = 2;
inline constexpr double aggregate_call = 0.3;
inline constexpr double compare_key = 0.3;
/// Passing on a batch whole.
inline constexpr double forward_row = 0.1;

/// One lookup in a hash table, which slows as the table outgrows the caches.
inline double hash_lookup(double entries) { return 1 + std::clamp(std::log2(entries / 32'768) / 2, 0.0, 4.0); }

inline double sort(double rows, double width) {
  return rows * (2 + 1.2 * std::log2(rows + 1) + 2 * width * copy_column);
}

/// Keeping the first `limit` of `rows` in an order.
inline double top_sort(double rows, double limit, double width) {
  return std::min(sort(rows, width), rows * compare_key + sort(std::min(rows, 2 * limit), width));
}

}  // namespace reweave::engine::search::cost
