// Walks over expressions, and new expressions made from old.

#include <algorithm>

#include "engine/expr/conversion.h"
#include "engine/expr/expr.h"

namespace reweave::engine {
namespace {

/// `expr` as `type` where it converts. A caller that replaces a leaf by one of a wider type gets a wider result.
Expr keep_type(const Expr& expr, Type type) {
  return type == Type::mixed || expr.is_null() ? convert(expr, type) : expr;
}

}  // namespace

Expr substitute(const Expr& expr, const std::function<Expr(const Expr&)>& replacement) {
  if (!expr.reads_columns() && !expr.reads_parameters()) return expr;
  if (!expr.is_call()) return keep_type(replacement(expr), expr.type());
  std::vector<Expr> arguments;
  arguments.reserve(expr.arguments().size());
  for (const Expr& argument : expr.arguments()) arguments.push_back(substitute(argument, replacement));
  if (std::equal(arguments.begin(), arguments.end(), expr.arguments().begin())) return expr;
  return keep_type(expr.with_arguments(std::move(arguments)), expr.type());
}

Expr remap_columns(const Expr& expr, const std::function<std::uint32_t(std::uint32_t)>& new_index) {
  return substitute(expr, [&](const Expr& leaf) {
    return leaf.is_column() ? Expr::column(new_index(leaf.column_index()), leaf.type()) : leaf;
  });
}

void for_each_leaf(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  if (expr.is_column() || expr.is_parameter()) visit(expr);
  for (const Expr& argument : expr.arguments()) for_each_leaf(argument, visit);
}

std::vector<std::uint32_t> columns_read(const Expr& expr) {
  std::vector<std::uint32_t> found;
  for_each_leaf(expr, [&](const Expr& leaf) {
    if (leaf.is_column()) found.push_back(leaf.column_index());
  });
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<Expr> split_conjuncts(const Expr& predicate) {
  if (predicate.is_call(Function::logical_and)) return {predicate.arguments().begin(), predicate.arguments().end()};
  if (predicate.is_literal() && is_true(predicate.value().datum())) return {};
  return {as_condition(predicate)};
}

Expr join_conjuncts(std::vector<Expr> conjuncts) {
  if (conjuncts.size() == 1) return as_condition(conjuncts[0]);
  return Expr::call(Function::logical_and, std::move(conjuncts));
}

}  // namespace reweave::engine
