#include "engine/planner/rewrite/rewrites.h"

namespace reweave::engine::logical {

void rewrite(Query& query, Chooser& chooser) {
  normalize(query);
  push_down_predicates(query);
  prune_columns(query);
  if (decorrelate_subqueries(query, chooser)) {
    push_down_predicates(query);
    prune_columns(query);
  }
  if (!query.hints.force_order) order_joins(query, chooser);
  rewrite_aggregates(query, chooser);
}

}  // namespace reweave::engine::logical
