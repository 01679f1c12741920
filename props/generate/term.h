#pragma once

#include <string>
#include <vector>

namespace reweave::props {

/// What a value may be, apart from NULL. A `number` is an integer or a real.
enum class Kind { integer, real, text, number, any };

constexpr bool is_numeric(Kind kind) { return kind == Kind::integer || kind == Kind::real || kind == Kind::number; }

/// Whether every value of `kind` is one of `wanted`.
constexpr bool fits(Kind kind, Kind wanted) {
  return kind == wanted || wanted == Kind::any || (wanted == Kind::number && is_numeric(kind));
}

/// An expression, with what must be known of it to keep a query's answer determined and its size in hand.
struct Term {
  std::string sql;  ///< Safe as an operand of any operator.
  Kind kind = Kind::integer;
  /// Its values are small and add exactly: arithmetic will not overflow, and sums do not depend on order.
  bool tame = true;
  /// It may have values that are equal but not identical (1 and 1.0, or 'a' and 'A' under NOCASE).
  bool ambiguous = false;
  /// It is a table's column, so its affinity and collation are beyond doubt.
  bool stored = false;
  bool constant = false;
  /// The chance that two rows have the same value.
  double collision = 0.3;
};

/// What an expression may refer to.
struct Scope {
  std::vector<Term> terms;
  double rows = 1;  ///< An estimate of how often the expression is evaluated.
  /// The terms are plain columns, to which a subquery may refer as well.
  bool has_columns = true;
};

/// A query or a table, and its columns by name.
struct Relation {
  std::string sql;
  std::vector<Term> columns;
  double rows = 1;
};

}  // namespace reweave::props
