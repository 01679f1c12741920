#include "engine/sql/bind.h"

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
  for (std::size_t i = 0; i < ids.size(); ++i) query.results.push_back({relation.columns[i].heading, ids[i]});
  query.root = std::move(relation.node);
  return query;
}

}  // namespace reweave::engine
