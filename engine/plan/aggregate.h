#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "engine/data/batch.h"

namespace reweave::engine {

enum class AggregateFunction {
  count_rows,
  count,
  sum,
  total,
  avg,
  min,
  max,
  group_concat,  ///< Takes a value and a text separator.
  any_value,     ///< A bare column. All such calls of one aggregate take their values from the same row.
  value_at_min,  ///< A bare column beside min(): takes the value, and the argument of that min().
  value_at_max,
};

enum class AggregatePhase {
  complete,  ///< From rows to results.
  partial,   ///< From rows to states, below an exchange.
  global,    ///< From states to results, above it.
};

struct AggregateCall {
  AggregateFunction function = AggregateFunction::count_rows;
  /// In the global phase, the state columns.
  std::vector<ColumnIndex> arguments;
  /// The types of the function's own arguments, in every phase.
  std::vector<Type> argument_types;
  /// For min, max and DISTINCT.
  Collation collation = Collation::binary;
  /// Only in the complete phase.
  bool distinct = false;
  /// An integer column: only rows where it is neither 0 nor NULL count. Never in the global phase.
  std::optional<ColumnIndex> filter;
  /// How the sums and group_concat read text and BLOBs.
  Encoding encoding = Encoding::utf8;

  friend bool operator==(const AggregateCall&, const AggregateCall&) = default;
};

Type result_type(AggregateFunction function, std::span<const Type> argument_types);

/// The columns that carry a call from its partial to its global phase.
std::vector<Type> state_types(AggregateFunction function, std::span<const Type> argument_types);

enum class Ranking { row_number, rank, dense_rank };

/// lag and lead: the value so many rows later in the partition. `fallback` has the type of `value`.
struct Shift {
  ColumnIndex value = 0;
  std::int64_t rows_later = 0;
  std::optional<ColumnIndex> fallback;

  friend bool operator==(const Shift&, const Shift&) = default;
};

/// The rows from `first` to `last`, counted from the current row, and unbounded where absent.
struct Frame {
  std::optional<std::int64_t> first;
  std::optional<std::int64_t> last = 0;
  /// RANGE rather than ROWS: a bound, which is then 0, takes in the current row's ties.
  bool includes_peers = true;

  friend bool operator==(const Frame&, const Frame&) = default;
};

struct FramedAggregate {
  AggregateCall call;
  Frame frame;

  friend bool operator==(const FramedAggregate&, const FramedAggregate&) = default;
};

using WindowCall = std::variant<Ranking, Shift, FramedAggregate>;

}  // namespace reweave::engine
