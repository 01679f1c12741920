#pragma once

#include <functional>

#include "engine/plan/logical/logical.h"

namespace reweave::engine::logical {

/// Tries expressions on a table's sample. Each reads some of the table's columns and no others, and cannot fail.
class TableSample {
 public:
  using PositionOf = std::function<ColumnIndex(ColumnId)>;

  /// `position_of` finds a column in the table's schema. The table has rows.
  TableSample(const Table& table, const Expr& expr, const PositionOf& position_of);

  double rows() const { return batch_.rows; }

  /// Of the sample, taking the expression as a predicate.
  double passing_rows() const;

  /// How many values the expression has in the whole table. It is infinite if none recurs in the sample.
  double estimate_distinct() const;

 private:
  Batch batch_;
  /// Over the batch.
  Expr expr_;
};

}  // namespace reweave::engine::logical
