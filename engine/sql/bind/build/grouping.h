#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/sql/bind/build/steps.h"
#include "engine/sql/bind/scope.h"

namespace reweave::engine::binder {

/// An aggregate call whose arguments are still expressions.
struct PendingAggregate {
  AggregateFunction function = AggregateFunction::count_rows;
  std::vector<Expr> arguments;
  Collation collation = Collation::binary;
  bool distinct = false;
  std::optional<Expr> filter;
  Encoding encoding = Encoding::utf8;

  /// `column_for` gives a column that holds an expression.
  AggregateCall to_call(const std::function<ColumnId(const Expr&)>& column_for) const;
};

/// The GROUP BY keys and aggregate calls of one SELECT.
///
/// Whether a SELECT aggregates is known only once its subqueries are bound, since they may hold its calls. So
/// expressions are first bound over the FROM clause's columns and the calls' results, and are lifted afterwards.
class Grouping {
 public:
  explicit Grouping(Context& context) : context_(context) {}

  /// What the keys and arguments need computed first.
  Steps& inputs() { return inputs_; }

  void add_key(const Operand& key, const Scope& scope);

  /// The result. Equal calls share one.
  Expr add_call(const PendingAggregate& call, const Scope& scope);

  /// How often `add_call` has been called.
  std::size_t call_uses() const { return call_uses_; }

  bool is_needed() const { return !keys_.empty() || call_uses_ > 0; }

  /// `expr` over the aggregate's output: a key stands for itself, and any other column of `scope` for its value in one
  /// row of the group. Call it after the last `add_call`.
  Expr lift(const Expr& expr, const Scope& scope);

  void apply_to(logical::Node& node);

 private:
  ColumnId column_for(const Expr& value, const Scope& scope);
  Expr result_of(const AggregateCall& call);
  Expr bare_column(const Expr& column, const Scope& scope);

  Context& context_;
  Steps inputs_;
  std::vector<logical::Definition> keys_;
  logical::Aggregate aggregate_;
  /// The last min() or max(), whose row supplies the bare columns.
  std::optional<PendingAggregate> extreme_;
  std::size_t call_uses_ = 0;
};

}  // namespace reweave::engine::binder
