#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "props/oracle/comparison.h"
#include "props/sqlite/connection.h"

namespace reweave::props {

/// SQLite's rows for a query without its top-level LIMIT, in order, and what is needed to see which of them tie.
struct Answer {
  std::vector<Row> rows;
  /// Each row's ORDER BY values, made identical where they tie. Empty if the order is free or unknown.
  std::vector<Row> keys;
  /// For each key, its column, or a number past the last if it is not shown.
  std::vector<std::size_t> key_columns;

  /// LIMIT and OFFSET keep the rows [first, last).
  std::size_t first = 0;
  std::size_t last = 0;

  /// There were far more rows beyond `last`, which were not read.
  bool truncated = false;
  /// Set if there is an ORDER BY, but the rows have no single value for its keys.
  std::optional<Inconclusive> unknown_order;

  std::span<const Row> kept_rows() const { return std::span(rows).first(last).subspan(first); }
};

/// Throws `SqliteError` if SQLite fails, or the query returns more than `max_rows`.
Answer read_answer(const Connection& connection, std::string_view sql, const std::vector<std::string>& columns,
                   std::size_t max_rows);

/// Whether the query, without its LIMIT, returns all of `wanted`. Nothing if `max_rows` of its rows do not tell.
std::optional<bool> finds_rows(const Connection& connection, std::string_view sql, std::span<const Row> wanted,
                               std::size_t max_rows);

}  // namespace reweave::props
