#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "props/oracle/comparison.h"

namespace reweave::props {

/// How far two evaluations of a REAL that comes from a sum may lie apart.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  bool allows(const Value& left, const Value& right) const {
    const auto* a = std::get_if<double>(&left);
    const auto* b = std::get_if<double>(&right);
    return left == right ||
           (a != nullptr && b != nullptr && std::abs(*a - *b) <= std::max(absolute, relative * std::abs(*a)));
  }
};

/// How one column may differ between two right answers.
struct Freedom {
  enum class Kind {
    exact,
    respelled,  ///< One of several equal values stands for them all, as 1 may for 1.0, or 'a' for 'A'.
    shuffled,   ///< The pieces of a text may come in any order.
    picked,     ///< A value may be any of a pool.
    unknown,    ///< It is computed from a choice, in a way that is not followed.
  };

  Kind kind = Kind::exact;
  Inconclusive cause;
  /// For `respelled`, the values that have another spelling. Empty if any may.
  std::set<Value> spellings;
  /// For `shuffled`.
  std::string separator;
  std::optional<Tolerance> rounding;

  bool is_open() const { return kind != Kind::exact; }
};

/// All the ways in which two right answers to a query may differ, besides the order of rows that tie.
struct Contract {
  /// For each column of the `KeyedQuery`.
  std::vector<Freedom> columns;
  /// Set if a choice decides which rows there are.
  std::optional<Inconclusive> rows;
};

}  // namespace reweave::props
