#include "engine/sql/bind.h"

#include <ranges>

#include "engine/sql/bind/clauses/hints.h"
#include "engine/sql/bind/clauses/select.h"
#include "engine/sql/syntax/parse.h"

namespace reweave::engine {

logical::Query bind_sql(std::string_view sql, Catalog& catalog) {
  const syntax::Query parsed = syntax::parse_query(sql);
  logical::Query query{.hints = binder::bind_hints(parsed.hints)};
  binder::Context context(catalog, query);
  context.note_names(parsed.names);

  binder::Relation relation = binder::bind_select(*parsed.select, {.context = &context});
  const std::vector<logical::ColumnId> ids = binder::materialize(relation, context);
  for (const auto& [column, id] : std::views::zip(relation.columns, ids)) query.results.push_back({column.heading, id});
  query.root = std::move(relation.node);
  return query;
}

}  // namespace reweave::engine
