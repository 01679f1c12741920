#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "engine/expr/kernels/operand.h"
#include "engine/expr/node.h"
#include "engine/expr/scalar/sqlite_call.h"

// Calls applied to `rows` rows at once. There is at least one row, and an operand for each argument.

namespace reweave::engine {

using Operands = std::span<const Operand>;

/// Applies a call to one row at a time, by its scalar function or else by SQLite.
class RowByRow {
 public:
  RowByRow(const ExprNode& call, Operands operands) : call_(call), operands_(operands), arguments_(operands.size()) {}

  /// Valid until the next row.
  Datum apply(std::uint32_t row);

 private:
  std::optional<Datum> apply_without_sqlite(Data arguments);

  const ExprNode& call_;
  Operands operands_;
  boost::container::small_vector<Datum, 4> arguments_;
  std::string scratch_;
  std::optional<SqliteCall> sqlite_;
};

/// Uses a typed kernel where there is one, and otherwise goes row by row.
Vector apply_call(const ExprNode& call, Operands operands, std::uint32_t rows);

/// Marks the rows for which the call is true.
void test_call(const ExprNode& call, Operands operands, std::uint32_t rows, std::uint8_t* mask);

/// Marks the rows that are true.
void test_truth(const Vector& values, std::uint8_t* mask);

/// The typed kernels of arithmetic and numeric conversion. Nothing if there is none for these operands.
std::optional<Vector> try_arithmetic(const ExprNode& call, Operands operands, std::uint32_t rows);

/// The same for functions of text.
std::optional<Vector> try_strings(const ExprNode& call, Operands operands, std::uint32_t rows);

/// The typed kernels of predicates. If there is one for these operands, it marks the true rows and this returns true.
/// Except for IS [NOT] NULL, the call is then NULL exactly where an operand is.
bool try_predicate(const ExprNode& call, Operands operands, std::uint32_t rows, std::uint8_t* mask);

}  // namespace reweave::engine
