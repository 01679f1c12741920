#include "engine/sql/bind/scalar/name.h"

#include "engine/data/collation.h"
#include "engine/expr/conversion.h"
#include "engine/sql/bind/scalar/expression.h"
#include "engine/sql/bind/scalar/literal.h"

namespace reweave::engine::binder {
namespace {

using Quoting = syntax::ColumnName::Quoting;

const syntax::Expression* find_alias(const syntax::ColumnName& name, const Block& block) {
  if (name.table || !block.clause.sees_aliases) return nullptr;
  for (const syntax::ResultColumn& column : block.results) {
    const auto* result = std::get_if<syntax::ResultExpression>(&column);
    if (result != nullptr && result->alias && same_name(result->alias->text, name.column)) return &result->expression;
  }
  return nullptr;
}

/// An alias stands for its expression, which is bound afresh where the alias is used.
Operand bind_alias(const syntax::Expression& aliased, Block& owner, bool is_in_subquery) {
  Clause clause = owner.clause;
  clause.sees_aliases = false;
  clause.allows_windows &= !is_in_subquery;
  const InClause in_clause(owner, clause);
  return bind_scalar(aliased, owner);
}

std::optional<bool> spelt_truth(const syntax::ColumnName& name) {
  if (name.quoting != Quoting::bare) return std::nullopt;
  if (same_name(name.column, "true")) return true;
  return same_name(name.column, "false") ? std::optional(false) : std::nullopt;
}

}  // namespace

Operand bind_name(const syntax::ColumnName& name, std::size_t offset, Block& block) {
  for (Block* owner = &block; owner != nullptr; owner = owner->around.outer) {
    if (std::optional<SourceColumn> column = owner->scope.find(name, offset)) {
      ++owner->column_uses;
      return std::move(column->operand);
    }
    if (const syntax::Expression* aliased = find_alias(name, *owner)) {
      return bind_alias(*aliased, *owner, owner != &block);
    }
  }
  if (name.quoting == Quoting::double_quotes)
    return {Expr::literal(to_stored_text(name.column, block.context().encoding()))};
  if (const std::optional<bool> truth = spelt_truth(name)) return {Expr::integer(*truth ? 1 : 0)};
  reject(offset, "no such column: {}", full_name(name));
}

std::optional<bool> truth_word(const syntax::Expression& expression, const Block& block) {
  const auto* name = expression.as<syntax::ColumnName>();
  if (name == nullptr || !spelt_truth(*name)) return literal_truth(expression);
  for (const Block* owner = &block; owner != nullptr; owner = owner->around.outer) {
    if (owner->scope.find(*name, expression.offset) || find_alias(*name, *owner) != nullptr) return std::nullopt;
  }
  return spelt_truth(*name);
}

}  // namespace reweave::engine::binder
