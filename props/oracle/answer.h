#pragma once

#include <cstddef>
#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "props/oracle/comparison.h"
#include "props/oracle/rewrite.h"

namespace reweave::props {

/// A query has more rows than the limit.
class TooManyRows : public SqliteError {
 public:
  using SqliteError::SqliteError;
};

/// Runs a query, and gives its first `most_rows` rows or the reason that it has none.
using RowSource =
    std::function<std::expected<std::vector<Row>, std::string>(std::string_view sql, std::size_t most_rows)>;

/// The rows of a query without its top-level LIMIT, in order, and what is needed to see which of them tie.
struct Answer {
  struct Key {
    std::size_t column = 0;
    Collation collation = Collation::binary;
    bool descending = false;
    bool nulls_first = true;
  };

  std::vector<Row> rows;
  /// For each row, the sort keys that the query does not show. They are numbered on from its columns.
  std::vector<Row> hidden;
  std::vector<Key> keys;

  /// LIMIT and OFFSET keep the rows [first, last).
  std::size_t first = 0;
  std::size_t last = 0;
  /// There were far more rows beyond `last`, which were not read.
  bool truncated = false;

  const Value& at(std::size_t row, std::size_t column) const {
    return column < rows[row].size() ? rows[row][column] : hidden[row][column - rows[row].size()];
  }
  std::span<const Row> kept_rows() const { return std::span(rows).first(last).subspan(first); }
};

/// A query without its LIMIT, and with a column for each key of its ORDER BY. It throws `SqliteError` if SQLite or a
/// source fails. `sql` outlives it.
class KeyedQuery {
 public:
  KeyedQuery(Connection connection, std::string_view sql, const std::vector<std::string>& columns,
             std::size_t max_rows);
  KeyedQuery(const KeyedQuery&) = delete;
  KeyedQuery& operator=(const KeyedQuery&) = delete;

  const std::string& sql() const { return sql_; }
  /// Its columns, with the added keys.
  std::size_t width() const { return keyed_.width; }
  /// Set if there is an ORDER BY, but the rows have no single value for its keys.
  const std::optional<Inconclusive>& unknown_order() const { return unknown_order_; }

  /// `sql` is `sql()`, or a query with the same columns and order.
  Answer read(const RowSource& source, std::string_view sql) const;
  /// The same from SQLite.
  Answer read(std::string_view sql) const;

  /// Whether SQLite returns all of `wanted`. Nothing if the limit on rows comes first.
  std::optional<bool> has_rows(std::span<const Row> wanted) const;

 private:
  void add_keys(Bindings bindings);
  std::optional<std::size_t> evaluate_bound(Tokens expression) const;
  Collation collation_of(const SortKey& key) const;
  Collation column_collation(std::string_view select, std::size_t column) const;

  Connection connection_;
  std::vector<Token> tokens_;
  Select select_;
  std::size_t shown_;
  std::size_t max_rows_;
  std::string sql_;
  KeyedSelect keyed_;
  std::optional<Inconclusive> unknown_order_;
};

}  // namespace reweave::props
