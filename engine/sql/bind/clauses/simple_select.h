#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/sql/bind/clauses/select.h"

namespace reweave::engine::binder {

/// Binds one SELECT ... FROM ... WHERE ... GROUP BY ... HAVING.
class SimpleSelectBinder {
 public:
  SimpleSelectBinder(const syntax::SimpleSelect& select, const Surroundings& around, Wanted wanted = Wanted::columns);

  /// Call it once. `order_by` is empty for an arm of a compound.
  Relation bind(std::span<const syntax::OrderTerm> order_by, std::size_t offset);

  /// After `bind`: the result column that a term of a compound's ORDER BY names or repeats.
  std::optional<std::size_t> find_result(const syntax::Expression& term);

 private:
  struct Result {
    Output output;
    /// Null for a column of `*`.
    const syntax::ResultExpression* written = nullptr;
  };

  void bind_results();
  Output bind_result(const syntax::ResultExpression& written);
  void bind_where(logical::Node& rows);
  void bind_group_by();
  Operand bind_group_term(const syntax::Expression& term);
  std::vector<Operand> bind_order_by(std::span<const syntax::OrderTerm> order_by);
  void bind_having();
  void aggregate(Relation& relation, std::span<Expr> sort_values);

  std::optional<std::size_t> find_named(const syntax::Expression& term) const;

  const syntax::SimpleSelect& select_;
  Wanted wanted_;
  Block block_;
  std::vector<Result> results_;
  Steps having_steps_;
  Steps output_steps_;
};

}  // namespace reweave::engine::binder
