#include "engine/expr/kernels/kernels.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>

#include "engine/data/vector_writer.h"
#include "engine/expr/conversion.h"
#include "engine/expr/kernels/mask.h"
#include "engine/expr/kernels/simd.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/expr/scalar/value_set.h"

namespace reweave::engine {
namespace {

Datum look_up(const ValueSet& candidates, const Datum& value) {
  if (value.is_null()) return value;
  const bool found = candidates.contains(value);
  return !found && candidates.has_null() ? Datum{} : Datum::of_integer(found ? 1 : 0);
}

Vector apply_by_row(const ExprNode& call, Operands operands, std::uint32_t rows) {
  VectorWriter writer(call.type, rows);
  boost::container::small_vector<Datum, 4> arguments(operands.size());
  std::string scratch;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < operands.size(); ++i) arguments[i] = operands[i].at(row);
    writer.set(row, call.candidates
                        ? look_up(*call.candidates, arguments[0])
                        : apply_scalar(call.function, {arguments.data(), arguments.size()}, call.collation, scratch));
  }
  return std::move(writer).finish();
}

std::optional<Vector> try_predicate_values(const ExprNode& call, Operands operands, std::uint32_t rows) {
  if (call.function < Function::equal || call.function > Function::truth) return std::nullopt;
  MaskBuffer mask(rows);
  if (!try_predicate(call, operands, rows, mask.data())) return std::nullopt;
  VectorWriter writer(Type::integer, rows);
  vectorised([rows, from = mask.data(), out = writer.values<std::int64_t>()] { std::copy_n(from, rows, out); });
  if (call.function != Function::is_null && call.function != Function::is_not_null) {
    for (const Operand& operand : operands) {
      if (operand.nulls() == nullptr) continue;
      std::transform(operand.nulls(), operand.nulls() + rows, writer.nulls(), writer.nulls(), std::bit_or<>());
    }
  }
  return std::move(writer).finish();
}

}  // namespace

Vector apply_call(const ExprNode& call, Operands operands, std::uint32_t rows) {
  if (auto result = try_arithmetic(call, operands, rows)) return *std::move(result);
  if (auto result = try_predicate_values(call, operands, rows)) return *std::move(result);
  return apply_by_row(call, operands, rows);
}

void test_call(const ExprNode& call, Operands operands, std::uint32_t rows, std::uint8_t* mask) {
  if (!try_predicate(call, operands, rows, mask)) test_truth(apply_call(call, operands, rows), mask);
}

void test_truth(const Vector& values, std::uint8_t* mask) {
  if (values.type() == Type::integer) {
    vectorised([mask, rows = values.size(), from = values.values<std::int64_t>()] {
      for (std::size_t row = 0; row < rows; ++row) mask[row] = from[row] != 0;
    });
  } else {
    for (std::uint32_t row = 0; row < values.size(); ++row) mask[row] = is_true(values.at(row));
  }
}

}  // namespace reweave::engine
