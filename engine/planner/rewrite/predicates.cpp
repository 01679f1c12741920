#include "engine/planner/rewrite/predicates.h"

#include <algorithm>

#include "engine/plan/logical/tree.h"
#include "engine/planner/keys.h"

namespace reweave::engine::logical {
namespace {

bool holds_conjunct(const std::vector<Expr>& conjuncts, const Expr& conjunct) {
  return std::ranges::contains(conjuncts, conjunct);
}

void factor_disjunction(const Expr& disjunction, std::vector<Expr>& conjuncts) {
  std::vector<std::vector<Expr>> branches;
  for (const Expr& branch : disjunction.arguments()) branches.push_back(split_conjuncts(branch));
  std::vector<Expr> common = branches.front();
  for (const std::vector<Expr>& branch : branches) {
    std::erase_if(common, [&](const Expr& each) { return !holds_conjunct(branch, each); });
  }
  if (common.empty()) return add_conjunct(conjuncts, disjunction);

  for (const Expr& each : common) add_conjunct(conjuncts, each);
  std::vector<Expr> rests;
  for (std::vector<Expr>& branch : branches) {
    std::erase_if(branch, [&](const Expr& each) { return holds_conjunct(common, each); });
    if (branch.empty()) return;
    rests.push_back(join_conjuncts(std::move(branch)));
  }
  add_conjunct(conjuncts, Expr::call(Function::logical_or, std::move(rests)));
}

bool compares_column_with_constants(const Expr& conjunct) {
  if (!conjunct.is_call() || (!is_comparison(conjunct.function()) && !conjunct.is_call(Function::in_list)))
    return false;
  return conjunct.arguments()[0].is_column() && std::ranges::all_of(conjunct.arguments().subspan(1), &Expr::is_literal);
}

bool is_null_with(const Expr& expr, const ColumnSet& nulls) {
  if (expr.is_column()) return nulls.contains(expr.column_index());
  if (!expr.is_call()) return expr.is_null();
  // A value is not in an empty list, even if it is NULL.
  if (expr.is_call(Function::in_list)) return expr.arguments().size() > 1 && is_null_with(expr.arguments()[0], nulls);
  return is_strict(expr.function()) &&
         std::ranges::any_of(expr.arguments(), [&](const Expr& argument) { return is_null_with(argument, nulls); });
}

}  // namespace

void add_conjunct(std::vector<Expr>& conjuncts, const Expr& conjunct) {
  if (!holds_conjunct(conjuncts, conjunct)) conjuncts.push_back(conjunct);
}

std::vector<Expr> factored_conjuncts(const Expr& predicate) {
  std::vector<Expr> conjuncts;
  for (const Expr& conjunct : split_conjuncts(predicate)) {
    if (conjunct.is_call(Function::logical_or)) {
      factor_disjunction(conjunct, conjuncts);
    } else {
      add_conjunct(conjuncts, conjunct);
    }
  }
  return conjuncts;
}

std::optional<Expr> implied_condition_on(const Expr& conjunct, const ColumnSet& columns) {
  if (!conjunct.is_call(Function::logical_or)) return std::nullopt;
  std::vector<Expr> branches;
  for (const Expr& branch : conjunct.arguments()) {
    std::vector<Expr> parts = split_conjuncts(branch);
    std::erase_if(parts, [&](const Expr& part) { return part.may_fail() || !columns.covers(ColumnSet(part)); });
    if (parts.empty()) return std::nullopt;
    branches.push_back(join_conjuncts(std::move(parts)));
  }
  return Expr::call(Function::logical_or, std::move(branches));
}

std::vector<Expr> transitive_conditions(const std::vector<Expr>& facts, const std::vector<Expr>& equalities) {
  std::vector<Expr> known;
  std::ranges::copy_if(facts, std::back_inserter(known), compares_column_with_constants);
  if (known.empty()) return {};
  const auto given = static_cast<std::ptrdiff_t>(known.size());

  std::vector<std::pair<ColumnId, ColumnId>> links;
  for (const Expr& conjunct : equalities) {
    if (const auto equality = as_column_equality(conjunct)) {
      links.emplace_back(equality->left.column_index(), equality->right.column_index());
      links.emplace_back(equality->right.column_index(), equality->left.column_index());
    }
  }
  for (std::size_t next = 0; next < known.size(); ++next) {
    const Expr fact = known[next];
    for (const auto& link : links) {
      if (link.first != fact.arguments()[0].column_index()) continue;
      add_conjunct(known, remap_columns(fact, [&](ColumnId) { return link.second; }));
    }
  }
  return {known.begin() + given, known.end()};
}

bool rejects_nulls(const Expr& conjunct, const ColumnSet& columns) {
  const auto rejects = [&](const Expr& part) { return rejects_nulls(part, columns); };
  if (conjunct.is_call(Function::logical_and)) return std::ranges::any_of(conjunct.arguments(), rejects);
  if (conjunct.is_call(Function::logical_or)) return std::ranges::all_of(conjunct.arguments(), rejects);
  return is_null_with(conjunct.is_call(Function::is_not_null) ? conjunct.arguments()[0] : conjunct, columns);
}

}  // namespace reweave::engine::logical
