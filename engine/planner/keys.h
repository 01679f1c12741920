#pragma once

#include <optional>

#include "engine/plan/logical/tree.h"

// What keys and equalities prove about the rows of a logical plan.

namespace reweave::engine::logical {

/// Whether no two rows of `node` are equal, in binary, on all of `columns`.
bool is_unique_on(const Node& node, const ColumnSet& columns);

/// `columns`, and those that have one value among any rows of `node` that are equal on them in binary.
ColumnSet columns_fixed_by(const Node& node, ColumnSet columns);

/// A comparison by = or IS between an expression over one set of columns and an expression over another.
struct Equality {
  Expr left;
  Expr right;
  Collation collation = Collation::binary;
  bool nulls_match = false;

  /// Whether it says that two columns of one type hold the same value, which is not NULL.
  bool equates_columns() const;
};

/// `conjunct` as an equality whose right side, alone, reads from `right_columns`, and reads nothing of `left_columns`.
std::optional<Equality> as_equality(const Expr& conjunct, const ColumnSet& left_columns,
                                    const ColumnSet& right_columns);

/// The same for a conjunct that `equates_columns`, wherever they come from.
std::optional<Equality> as_column_equality(const Expr& conjunct);

}  // namespace reweave::engine::logical
