#include "engine/sql/bind/clauses/select.h"

#include "engine/data/collation.h"
#include "engine/sql/bind/clauses/compound.h"
#include "engine/sql/bind/clauses/simple_select.h"
#include "engine/sql/bind/scalar/expression.h"

namespace reweave::engine::binder {
namespace {

void check_with_names(std::span<const syntax::CommonTable> tables) {
  std::set<std::string> names;
  for (const syntax::CommonTable& table : tables) {
    if (!names.insert(collation_key(table.name.text, Collation::nocase)).second) {
      reject(table.name.offset, "WITH defines {} twice", table.name.text);
    }
  }
}

/// A negative limit means none, and a negative offset 0.
logical::Limit bind_limit(const syntax::Select& select, Surroundings around) {
  around.outer = nullptr;
  Block block(around);
  const std::int64_t count = bind_integer_constant(*select.limit, "LIMIT", block);
  const std::int64_t offset = select.skip ? bind_integer_constant(*select.skip, "OFFSET", block) : 0;
  return {count < 0 ? std::nullopt : std::optional(static_cast<std::uint64_t>(count)),
          static_cast<std::uint64_t>(std::max<std::int64_t>(offset, 0))};
}

Relation bind_body(const syntax::Select& select, const Surroundings& around, Wanted wanted) {
  const auto* simple = std::get_if<syntax::SimpleSelect>(&select.arms.front().body);
  if (select.arms.size() > 1 || simple == nullptr) return bind_compound(select, around);
  const bool columns_count = simple->distinct || !simple->group_by.empty() || !select.order_by.empty();
  return SimpleSelectBinder(*simple, around, columns_count ? Wanted::columns : wanted)
      .bind(select.order_by, select.offset);
}

}  // namespace

Relation bind_select(const syntax::Select& select, Surroundings around, Wanted wanted) {
  const DepthGuard guard = around.context->descend(select.offset, subquery_depth);
  check_with_names(select.with);
  const WithClause with{select.with, around.with};
  around.with = &with;
  Relation relation = bind_body(select, around, wanted);
  if (select.limit) logical::put_above(relation.node, bind_limit(select, around));
  check_height(relation.node, select.offset);
  return relation;
}

}  // namespace reweave::engine::binder
