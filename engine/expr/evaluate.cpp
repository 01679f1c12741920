#include "engine/expr/evaluate.h"

#include <algorithm>
#include <numeric>

#include "engine/data/vector_writer.h"
#include "engine/expr/kernels/kernels.h"
#include "engine/expr/kernels/mask.h"

namespace reweave::engine {
namespace {

using RowList = std::vector<std::uint32_t>;

/// Removes from `rows`, which ascend and are not empty, those of `subset`.
void remove_rows(RowList& rows, const RowList& subset) {
  // A merge of the two would make each row wait for the last one's comparison.
  MaskBuffer buffer(rows.back() + 1);
  std::uint8_t* stays = buffer.data();
  std::fill_n(stays, rows.back() + 1, 1);
  for (const std::uint32_t row : subset) stays[row] = 0;
  std::size_t kept = 0;
  for (const std::uint32_t row : rows) {
    rows[kept] = row;
    kept += stays[row];
  }
  rows.resize(kept);
}

/// Writes the values of `source` to the rows `places` of `writer`, which has its type.
void scatter(const Operand& source, const RowList& places, VectorWriter& writer) {
  if (source.is_constant()) writer.set(places[0], source.constant());
  if (!source.is_constant()) writer.borrow_from(source.vector());
  with_element(source.type(), [&]<typename Element>(std::type_identity<Element>) {
    auto* out = writer.values<Element>();
    if (source.is_constant()) {
      const Element element = out[places[0]];
      for (const std::uint32_t place : places) out[place] = element;
    } else {
      const auto* from = source.vector().values<Element>();
      for (const std::uint32_t place : places) out[place] = *from++;
    }
  });
  if (source.is_null_constant() || source.nulls() != nullptr) {
    std::uint8_t* flags = writer.nulls();
    const std::uint8_t* from = source.nulls();
    for (const std::uint32_t place : places) flags[place] = from == nullptr ? 1 : *from++;
  }
}

/// Evaluates over some rows of a batch, of which there is at least one. A result has a value for each of those rows.
class Evaluator {
 public:
  Evaluator(const Batch& batch, Parameters parameters) : batch_(batch), parameters_(parameters), count_(batch.rows) {}

  /// `rows` ascend, and do not change while the result is in use.
  Evaluator over(const RowList& rows) const {
    Evaluator narrower(batch_, parameters_);
    narrower.count_ = static_cast<std::uint32_t>(rows.size());
    if (narrower.count_ != batch_.rows) narrower.rows_ = &rows;
    return narrower;
  }

  Operand value_of(const Expr& expr) const {
    const ExprNode& node = expr.node();
    if (node.kind == Expr::Kind::column) return Operand(narrow(batch_.columns[node.index]));
    if (node.kind == Expr::Kind::literal) return {node.type, node.value.datum()};
    if (node.kind == Expr::Kind::parameter) return {node.type, parameters_[node.index].datum()};
    return node.reads_columns ? Operand(call(node)) : constant_call(node);
  }

  /// Sets `passed`, which may be the list that this evaluator is over, to the rows where `predicate` is true.
  void select(const Expr& predicate, RowList& passed) const {
    const ExprNode& node = predicate.node();
    if (predicate.is_call(Function::logical_and)) {
      select(node.arguments[0], passed);
      for (std::size_t i = 1; i < node.arguments.size() && !passed.empty(); ++i) {
        over(passed).select(node.arguments[i], passed);
      }
    } else if (predicate.is_call(Function::logical_or)) {
      select_any(node.arguments, passed);
    } else {
      select_by_mask(predicate, passed);
    }
  }

 private:
  static bool skips_arguments(Function function) {
    using enum Function;
    return function == logical_and || function == logical_or || function == case_when || function == coalesce;
  }

  /// From a value for each row of the batch to one for each row in hand.
  Vector narrow(const Vector& column) const { return rows_ != nullptr ? column.gather(*rows_) : column; }

  RowList row_list() const {
    if (rows_ != nullptr) return *rows_;
    RowList all(count_);
    std::ranges::iota(all, 0);
    return all;
  }

  std::vector<Operand> operands_of(const ExprNode& node) const {
    const std::size_t count = node.candidates ? 1 : node.arguments.size();
    std::vector<Operand> operands;
    operands.reserve(count);
    for (std::size_t i = 0; i < count; ++i) operands.push_back(value_of(node.arguments[i]));
    return operands;
  }

  // The rarer paths are not inlined, which keeps the frames of a deep recursion small.

  [[gnu::noinline]] Operand constant_call(const ExprNode& node) const {
    const Batch one_row{.rows = 1};
    Vector result = Evaluator(one_row, parameters_).call(node);
    const Datum datum = result.at(0);
    return {node.type, datum, std::move(result)};
  }

  Vector call(const ExprNode& node) const {
    if (!skips_arguments(node.function)) return apply_call(node, operands_of(node), count_);
    if (node.function == Function::case_when) return case_when(node);
    return node.function == Function::coalesce ? coalesce(node) : connective(node);
  }

  [[gnu::noinline]] Vector case_when(const ExprNode& node) const {
    VectorWriter writer(node.type, batch_.rows);
    RowList undecided = row_list();
    RowList chosen;
    for (std::size_t i = 0; i + 1 < node.arguments.size() && !undecided.empty(); i += 2) {
      over(undecided).select(node.arguments[i], chosen);
      if (chosen.empty()) continue;
      scatter(over(chosen).value_of(node.arguments[i + 1]), chosen, writer);
      remove_rows(undecided, chosen);
    }
    if (!undecided.empty()) scatter(over(undecided).value_of(node.arguments.back()), undecided, writer);
    return narrow(std::move(writer).finish());
  }

  [[gnu::noinline]] Vector coalesce(const ExprNode& node) const {
    VectorWriter writer(node.type, batch_.rows);
    RowList undecided = row_list();
    for (const Expr& argument : node.arguments) {
      const Operand value = over(undecided).value_of(argument);
      for (std::uint8_t* flags = writer.nulls(); const std::uint32_t row : undecided) flags[row] = 0;
      scatter(value, undecided, writer);
      if (value.is_null_constant()) continue;
      if (value.nulls() != nullptr) keep_marked(value.nulls(), undecided);
      if (value.nulls() == nullptr || undecided.empty()) break;
    }
    return narrow(std::move(writer).finish());
  }

  /// AND or OR as a value. A row is undecided until a term is false, or for OR true.
  [[gnu::noinline]] Vector connective(const ExprNode& node) const {
    const bool decisive = node.function == Function::logical_or;
    VectorWriter writer(Type::integer, batch_.rows);
    auto* out = writer.values<std::int64_t>();
    std::uint8_t* unknown = writer.nulls();
    std::fill_n(out, batch_.rows, decisive ? 1 : 0);
    RowList undecided = row_list();
    MaskBuffer still_undecided(count_);
    for (std::size_t term = 0; term < node.arguments.size() && !undecided.empty(); ++term) {
      const Evaluator rest = over(undecided);
      const Vector values = rest.value_of(node.arguments[term]).to_vector(rest.count_);
      for (std::uint32_t i = 0; i < rest.count_; ++i) {
        const bool decides = !values.is_null(i) && (values.values<std::int64_t>()[i] != 0) == decisive;
        unknown[undecided[i]] = !decides && (values.is_null(i) || unknown[undecided[i]] != 0);
        still_undecided.data()[i] = !decides;
      }
      keep_marked(still_undecided.data(), undecided);
    }
    for (const std::uint32_t row : undecided) out[row] = !decisive && unknown[row] == 0 ? 1 : 0;
    return narrow(std::move(writer).finish());
  }

  [[gnu::noinline]] void select_any(std::span<const Expr> terms, RowList& passed) const {
    RowList failed = row_list();
    RowList chosen;
    for (std::size_t i = 0; i < terms.size() && !failed.empty(); ++i) {
      over(failed).select(terms[i], chosen);
      remove_rows(failed, chosen);
    }
    passed = row_list();
    remove_rows(passed, failed);
  }

  [[gnu::noinline]] void select_by_mask(const Expr& predicate, RowList& passed) const {
    const ExprNode& node = predicate.node();
    MaskBuffer mask(count_);
    if (node.kind == Expr::Kind::call && node.reads_columns && !skips_arguments(node.function)) {
      test_call(node, operands_of(node), count_, mask.data());
    } else {
      test_truth(value_of(predicate).to_vector(count_), mask.data());
    }
    if (rows_ == nullptr) {
      list_marked(mask.data(), count_, passed);
    } else {
      passed = *rows_;
      keep_marked(mask.data(), passed);
    }
  }

  const Batch& batch_;
  Parameters parameters_;
  /// Null for all the rows.
  const RowList* rows_ = nullptr;
  std::uint32_t count_;
};

}  // namespace

Vector evaluate(const Expr& expr, const Batch& batch, Parameters parameters) {
  if (batch.rows == 0) return {expr.type(), 0, nullptr, nullptr};
  return Evaluator(batch, parameters).value_of(expr).to_vector(batch.rows);
}

Value evaluate_scalar(const Expr& expr, Parameters parameters) {
  const Batch one_row{.rows = 1};
  return Value(Evaluator(one_row, parameters).value_of(expr).at(0));
}

void select_rows(const Expr& predicate, const Batch& batch, Parameters parameters, std::vector<std::uint32_t>& rows) {
  if (batch.rows == 0) {
    rows.clear();
  } else {
    Evaluator(batch, parameters).select(predicate, rows);
  }
}

}  // namespace reweave::engine
