#include "engine/expr/kernels/kernels.h"

#include <algorithm>

#include "engine/data/simd.h"
#include "engine/data/vector_writer.h"
#include "engine/expr/conversion.h"
#include "engine/expr/kernels/mask.h"
#include "engine/expr/scalar/pattern.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/expr/scalar/value_set.h"

namespace reweave::engine {
namespace {

Datum look_up(const ValueSet& candidates, const Datum& value) {
  if (value.is_null()) return value;
  const bool found = candidates.contains(value);
  return !found && candidates.has_null() ? Datum{} : Datum::of_integer(found ? 1 : 0);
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

std::optional<Vector> try_nullif(const ExprNode& call, Operands operands, std::uint32_t rows) {
  if (call.function != Function::nullif || operands[0].is_constant()) return std::nullopt;
  MaskBuffer equal(rows);
  if (!try_predicate({.function = Function::equal, .collation = call.collation}, operands, rows, equal.data())) {
    return std::nullopt;
  }
  std::vector<std::uint32_t> kept(rows);
  vectorised([rows, mask = equal.data(), out = kept.data()] {
    for (std::uint32_t row = 0; row < rows; ++row) out[row] = mask[row] != 0 ? no_row : row;
  });
  return operands[0].vector().gather_or_null(kept);
}

}  // namespace

Datum RowByRow::apply(std::uint32_t row) {
  if (call_.candidates) return look_up(*call_.candidates, operands_[0].at(row));
  for (std::size_t i = 0; i < operands_.size(); ++i) arguments_[i] = operands_[i].at(row);
  const Data arguments(arguments_.data(), arguments_.size());
  if (std::ranges::any_of(arguments, &Datum::is_null) && is_strict(call_.function)) return {};
  if (const std::optional<Datum> result = apply_without_sqlite(arguments)) return *result;
  if (!sqlite_) sqlite_.emplace(call_.function, arguments.size(), call_.encoding);
  return sqlite_->apply(arguments);
}

std::optional<Datum> RowByRow::apply_without_sqlite(Data arguments) {
  if (call_.encoding != Encoding::utf8) {
    const auto is_encoded = [&](const Datum& argument) { return depends_on_encoding(argument, call_.encoding); };
    if (call_.function == Function::cast_blob || std::ranges::any_of(arguments, is_encoded)) return std::nullopt;
  }
  if (call_.pattern && arguments[1].kind() == Datum::Kind::text) {
    return Datum::of_integer(call_.pattern->matches(arguments[1].bytes()) ? 1 : 0);
  }
  return apply_scalar(call_.function, arguments, call_.collation, scratch_);
}

Vector apply_call(const ExprNode& call, Operands operands, std::uint32_t rows) {
  if (auto result = try_arithmetic(call, operands, rows)) return *std::move(result);
  if (auto result = try_predicate_values(call, operands, rows)) return *std::move(result);
  if (auto result = try_strings(call, operands, rows)) return *std::move(result);
  if (auto result = try_nullif(call, operands, rows)) return *std::move(result);
  VectorWriter writer(call.type, rows);
  RowByRow scalar(call, operands);
  for (std::uint32_t row = 0; row < rows; ++row) writer.set(row, scalar.apply(row));
  return std::move(writer).finish();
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
