#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "props/sqlite/connection.h"

namespace reweave::props {

/// The sets of rows that a query may choose among, as SQLite finds them with the help of these functions.
///
///     reweave_pool(value...)       Aggregates rows into a pool. NULL if they are all the same.
///     reweave_among(pool, value)   Keeps the pool's rows whose last column equals the value.
///     reweave_numbers(pool, first) Replaces the pool's rows by as many consecutive numbers.
///     reweave_pick(own, pool, column, turn)
///                                  A placeholder for that column of one of the pool's rows; `own` if the pool is NULL.
///                                  Each turn picks another row.
///     reweave_note(pool)           Aggregates pools into `noted`, and is 1.
class Pools {
 public:
  /// Calls `run` while `connection` has the functions.
  void lend(const Connection& connection, const std::function<void()>& run);

  /// For each column that varied in a noted pool, the values that it had there.
  struct Variety {
    std::set<Value> values;
    bool is_only_spelling = true;
  };
  std::map<std::size_t, Variety> noted;

  /// Whether `actual` has a value for each placeholder of `expected` that its pool allows.
  bool admit(const Row& expected, const Row& actual) const;

  /// The rows of `actual` whose value in `column` has been picked more often than the pools hold it.
  std::vector<Row> overdrawn(std::span<const Row> expected, std::span<const Row> actual, std::size_t column) const;

  /// SQLite's own choice if `value` is a placeholder, and otherwise `value`.
  const Value& resolved(const Value& value) const;

 private:
  class Collector;
  class Noter;

  struct Pool {
    std::map<Row, std::size_t> rows;
    bool is_numbered = false;
  };
  struct Pick {
    Value own;
    const Pool* pool;
    std::size_t column;
    std::int64_t turn;
  };

  Pool* pool_of(sqlite3_value* handle);
  const Pick* pick_of(const Value& value) const;

  std::deque<Pool> pools_;
  std::vector<Pick> picks_;
  /// Each pool's rows, cut down to some columns.
  mutable std::map<std::pair<const Pool*, std::vector<std::size_t>>, std::set<Row>> projections_;
};

}  // namespace reweave::props
