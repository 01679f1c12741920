#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/expr/expr.h"

// SQLite's rules of affinity and collation, which turn on where a value came from.

namespace reweave::engine::binder {

/// What SQLite expects of an expression's values, from its form alone.
struct Classes {
  bool number = false;
  bool text = false;

  Classes operator|(Classes other) const { return {number || other.number, text || other.text}; }
};

struct Traits {
  Affinity affinity = Affinity::none;
  /// Whether applying the affinity would change no value, as for a table's column.
  bool conforms = false;
  std::optional<Collation> collation;
  /// Whether the collation comes from COLLATE rather than from a column.
  bool collation_is_explicit = false;
  /// Whether the collation is only that of a window's subquery, which a compound that merges its arms ignores.
  bool collation_is_late = false;
  /// Whether the affinity comes from CAST rather than from a column.
  bool is_cast = false;
  /// For a literal, an operator or CASE. Anything else is judged by its affinity.
  std::optional<Classes> stated_classes;

  Classes classes() const {
    return stated_classes.value_or(Classes{affinity != Affinity::text, affinity < Affinity::numeric});
  }

  Collation collation_or_binary() const { return collation.value_or(Collation::binary); }
  Collation ordering_in(Encoding encoding) const { return ordering_of(collation_or_binary(), encoding); }

  /// SQLite computes a window over a subquery, so what that subquery computes becomes a column, with a collation.
  void pass_beneath_window() {
    collation_is_late = !collation;
    collation = collation_or_binary();
  }
};

struct Operand {
  Expr value;
  Traits traits;
};

/// A row value. A scalar is a row of one.
using Row = std::vector<Operand>;

std::vector<Expr> values_of(std::span<const Operand> operands);

/// The result of an operator or function: it has no affinity, and only the first explicit collation of its operands.
Operand computed(Expr value, std::span<const Operand> operands);

/// The collation by which a function such as max or nullif compares its arguments.
Collation first_collation(std::span<const Operand> operands);

/// `value`, but a REAL where it is an integer, as SQLite reads it under REAL affinity.
Expr integer_as_real(const Expr& value);

Expr compare(Function comparison, const Operand& left, const Operand& right, Encoding encoding);

/// For rows of one length.
Expr compare_rows(Function comparison, std::span<const Operand> left, std::span<const Operand> right,
                  Encoding encoding);

/// `sought IN (list)`, where the list lends neither affinity nor collation.
Expr find_in_list(const Operand& sought, std::span<const Operand> list, Encoding encoding);

}  // namespace reweave::engine::binder
