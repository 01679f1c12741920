#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/plan/logical/column_set.h"
#include "engine/plan/logical/tree.h"
#include "engine/planner/keys.h"

namespace reweave::engine::logical {

struct Estimate {
  /// At least 1.
  double rows = 1;
  /// What the rows could come to if the filters drop none.
  double unfiltered_rows = 1;

  /// For choices that are ruinous if `rows` is far too low.
  double cautious_rows() const { return std::sqrt(rows * std::max(rows, unfiltered_rows)); }
};

/// Combines the conjuncts of one join into the share of all pairs that match.
class JoinSelectivity {
 public:
  /// An equality between a left and a right expression, with so many distinct values in tables of so many rows.
  struct Side {
    double distinct = 1;
    double source_rows = 1;
  };

  void add_equality(Side left, Side right);
  void add_other(double selectivity) { others_ *= selectivity; }

  bool has_equality() const { return has_equality_; }

  /// The share of all pairs that pass the equalities, and that pass everything.
  double key_share() const;
  double share() const { return key_share() * others_; }

  Estimate apply(JoinKind kind, const Estimate& left, const Estimate& right) const;

 private:
  bool has_equality_ = false;
  double combinations_ = 1;
  double most_distinct_ = 1;
  double most_key_rows_ = 0;
  double others_ = 1;
};

/// Estimates rows from the tables' statistics. What it learns of each column serves the nodes above, so inputs are
/// estimated before the node that reads them.
class Estimator {
 public:
  explicit Estimator(const Query& query) : facts_(query.columns.size()) {}

  /// Estimates all that lies below `node` too.
  Estimate estimate(const Node& node);
  Estimate estimate(const Node& node, std::span<const Estimate> inputs);

  /// The share of rows for which all of `conjuncts` hold.
  double selectivity(std::span<const Expr> conjuncts) const;

  /// The same for the rows of one table, where a sample can answer. Other columns count as unknown constants.
  double selectivity(const TableRows& rows, std::span<const Expr> conjuncts) const;

  JoinSelectivity join_selectivity(const std::optional<Expr>& condition, const ColumnSet& left,
                                   const ColumnSet& right) const;

  double groups(std::span<const Key> keys, double rows) const;

  /// A bound on the distinct values of `keys`, however many rows there are.
  double combinations(std::span<const SortKey> keys) const;

  JoinSelectivity::Side side_of(const Expr& expr) const;

  /// Null unless `column` is the one by which its table is range-partitioned.
  const Partitioning* partitioning_by(ColumnId column) const;

  /// Values that cut the column's range into its table's partitions, or else into a few parts. They ascend under
  /// `collation`.
  std::vector<Value> boundaries(ColumnId column, Collation collation) const;

 private:
  struct Facts {
    /// Where the column is defined, less the values that filters on the column itself rule out. 0 if unknown.
    double distinct = 0;
    /// As `distinct`, but counting only the rows that pass the filters on its table.
    double surviving = 0;
    double source_rows = 0;
    const ColumnStatistics* statistics = nullptr;
    /// Set for a table's own column.
    const Table* table = nullptr;
    ColumnIndex position = 0;
  };

  const Facts& facts_of(ColumnId id) const;
  void learn(ColumnId id, const Facts& facts);
  void learn_computed(const ColumnSet& columns, double rows);

  Estimate estimate_table(const TableRows& rows);
  Estimate estimate_filter(const Filter& filter, const Node& input, const Estimate& estimate);
  Estimate estimate_join(const Node& node, const Estimate& left, const Estimate& right);
  Estimate estimate_aggregate(const Aggregate& aggregate, const Estimate& input);
  Estimate estimate_union(const UnionAll& all, std::span<const Estimate> inputs);

  double distinct_values(const Expr& expr) const;
  double sampled_distinct_values(const Expr& expr) const;
  double selectivity(const Expr& conjunct) const;
  double comparison_selectivity(const Expr& comparison) const;

  std::vector<Facts> facts_;
};

}  // namespace reweave::engine::logical
