#include "engine/sql/bind/scalar/subquery.h"

#include <algorithm>

#include "engine/sql/bind/clauses/select.h"
#include "engine/sql/bind/scalar/expression.h"
#include "engine/sql/version_rules.h"

namespace reweave::engine::binder {
namespace {

void check_width(std::size_t columns, std::size_t expected, std::size_t offset) {
  if (columns != expected) reject(offset, "this subquery returns {} columns where {} belong", columns, expected);
}

Expr add_mark_join(logical::Join join, logical::Node right, std::size_t offset, Block& block) {
  const ColumnId mark = join.mark = block.context().new_column(Type::integer);
  block.clause.steps->add({logical::make_node(std::move(join), std::move(right)), {mark}}, offset);
  return block.context().read(mark);
}

Operand bind_exists(const syntax::Select& select, Block& block) {
  Relation relation = bind_select(select, block.inside(), Wanted::existence);
  return {add_mark_join({logical::JoinKind::exists}, std::move(relation.node), select.offset, block)};
}

/// Where REAL affinity meets none, IN gives it to both sides, and so rounds an integer beyond 2^53. `=` does not.
void share_real_affinity(Operand& left, Operand& right, Encoding encoding) {
  const std::pair affinities = std::minmax({left.traits.affinity, right.traits.affinity});
  if (affinities != std::pair(Affinity::none, Affinity::real)) return;
  for (Operand* side : {&left, &right}) {
    const bool is_trusted = side->traits.conforms || (side == &left && linked_version_rules().in_trusts_real_affinity);
    if (side->traits.affinity == Affinity::real && is_trusted) continue;
    side->value = integer_as_real(apply_affinity(side->value, Affinity::real, encoding));
  }
}

Operand bind_in_select(const syntax::Expression& sought, const syntax::Select& select, Block& block) {
  Row left = bind_row(sought, block);
  Relation relation = bind_select(select, block.inside());
  check_width(relation.columns.size(), left.size(), select.offset);
  materialize(relation, block.context());
  Row right;
  for (const Output& column : relation.columns) right.push_back({column.operand.value, column.last_traits});
  const Encoding encoding = block.context().encoding();
  for (std::size_t i = 0; i < left.size(); ++i) share_real_affinity(left[i], right[i], encoding);
  logical::Join join{logical::JoinKind::in, compare_rows(Function::equal, left, right, encoding)};
  return computed(add_mark_join(std::move(join), std::move(relation.node), select.offset, block), left);
}

}  // namespace

Operand bind_subquery(const syntax::Expression& expression, Block& block) {
  const auto& [use, select] = *expression.as<syntax::Subquery>();
  if (use != syntax::Subquery::Use::scalar) {
    Operand test = use == syntax::Subquery::Use::in ? bind_in_select(expression.operands.front(), *select, block)
                                                    : bind_exists(*select, block);
    test.traits.stated_classes = {.number = true};
    return test;
  }
  Row row = bind_first_row(expression, block);
  check_width(row.size(), 1, expression.offset);
  return std::move(row.front());
}

Row bind_first_row(const syntax::Expression& expression, Block& block) {
  Relation relation = bind_select(*expression.as<syntax::Subquery>()->select, block.inside());
  std::vector<ColumnId> ids = materialize(relation, block.context());
  Row row;
  for (const Output& column : relation.columns) row.push_back({column.operand.value, column.last_traits});
  // A single value passes on its affinity but not its collation.
  if (row.size() == 1) row.front().traits = {row.front().traits.affinity, row.front().traits.conforms};
  block.clause.steps->add(
      {logical::make_node(logical::Join{logical::JoinKind::scalar}, std::move(relation.node)), std::move(ids)},
      expression.offset);
  return row;
}

}  // namespace reweave::engine::binder
