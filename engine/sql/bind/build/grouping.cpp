#include "engine/sql/bind/build/grouping.h"

#include <algorithm>

#include "engine/sql/bind/build/relation.h"

namespace reweave::engine::binder {

AggregateCall PendingAggregate::to_call(const std::function<ColumnId(const Expr&)>& column_for) const {
  AggregateCall call{.function = function, .collation = collation, .distinct = distinct, .encoding = encoding};
  for (const Expr& argument : arguments) {
    call.arguments.push_back(column_for(argument));
    call.argument_types.push_back(argument.type());
  }
  if (filter) call.filter = column_for(*filter);
  return call;
}

void Grouping::add_key(const Operand& key, const Scope& scope) {
  const ColumnId id = column_for(key.value, scope);
  keys_.push_back({id, key.value});
  binder::add_key(aggregate_.keys, {id, key.traits.collation_or_binary()});
}

Expr Grouping::add_call(const PendingAggregate& call, const Scope& scope) {
  ++call_uses_;
  const std::size_t known_calls = aggregate_.calls.size();
  Expr result = result_of(call.to_call([&](const Expr& value) { return column_for(value, scope); }));
  const bool is_extreme = call.function == AggregateFunction::min || call.function == AggregateFunction::max;
  if (is_extreme && aggregate_.calls.size() > known_calls) extreme_ = call;
  return result;
}

Expr Grouping::lift(const Expr& expr, const Scope& scope) {
  if (!expr.reads_columns()) return expr;
  for (const logical::Definition& key : keys_) {
    if (key.value == expr) return context_.read(key.id);
  }
  if (expr.is_column()) return scope.source_of(expr.column_index()) ? bare_column(expr, scope) : expr;

  std::vector<Expr> lifted;
  for (const Expr& argument : expr.arguments()) lifted.push_back(lift(argument, scope));
  if (std::equal(lifted.begin(), lifted.end(), expr.arguments().begin())) return expr;
  return convert(expr.with_arguments(std::move(lifted)), expr.type());
}

void Grouping::apply_to(logical::Node& node) {
  inputs_.apply_to(node);
  logical::put_above(node, aggregate_);
}

ColumnId Grouping::column_for(const Expr& value, const Scope& scope) {
  const bool is_own_column = value.is_column() && scope.source_of(value.column_index());
  return is_own_column ? value.column_index() : inputs_.define(value, context_);
}

Expr Grouping::result_of(const AggregateCall& call) {
  for (const auto& known : aggregate_.calls) {
    if (known.call == call) return context_.read(known.id);
  }
  aggregate_.calls.push_back({context_.new_column(result_type(call.function, call.argument_types)), call});
  return context_.read(aggregate_.calls.back().id);
}

Expr Grouping::bare_column(const Expr& column, const Scope& scope) {
  PendingAggregate call{AggregateFunction::any_value, {column}};
  if (extreme_) {
    const bool is_min = extreme_->function == AggregateFunction::min;
    call.function = is_min ? AggregateFunction::value_at_min : AggregateFunction::value_at_max;
    call.collation = extreme_->collation;
    // A group whose rows all fail the FILTER still has a row to give.
    const Expr& measure = extreme_->arguments.front();
    call.arguments.push_back(extreme_->filter ? Expr::call(Function::case_when, {*extreme_->filter, measure})
                                              : measure);
  }
  return result_of(call.to_call([&](const Expr& value) { return column_for(value, scope); }));
}

}  // namespace reweave::engine::binder
