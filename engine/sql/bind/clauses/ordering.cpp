#include "engine/sql/bind/clauses/ordering.h"

#include "engine/sql/bind/build/steps.h"
#include "engine/sql/bind/scalar/literal.h"

namespace reweave::engine::binder {

std::optional<std::size_t> find_position(const syntax::Expression& term, std::size_t columns) {
  const std::optional<std::int64_t> number = small_integer(without_collate(term));
  if (!number) return std::nullopt;
  if (*number < 1 || *number > static_cast<std::int64_t>(columns)) {
    reject(term.offset, "there is no result column {}; they run from 1 to {}", *number, columns);
  }
  return *number - 1;
}

Traits with_collation_of(const syntax::Expression& term, Traits traits) {
  if (const auto* collate = term.as<syntax::Collate>()) traits.collation = find_collation(collate->collation);
  return traits;
}

void sort_by(Relation& relation, std::span<const syntax::OrderTerm> terms, std::span<const Operand> values,
             Context& context) {
  if (terms.empty()) return;
  if (terms.size() > max_result_columns) refuse_size(terms.back().expression.offset, max_result_columns, "sort keys");
  const std::vector<ColumnId> ids = materialize(relation.node, values_of(values), context);
  logical::Sort sort;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    sort.keys.push_back(
        {ids[i], terms[i].descending, terms[i].nulls_first, values[i].traits.ordering_in(context.encoding())});
    for (Output& column : relation.columns) {
      if (column.operand.value == values[i].value) column.operand.value = context.read(ids[i]);
    }
  }
  logical::put_above(relation.node, std::move(sort));
}

}  // namespace reweave::engine::binder
