#include "engine/plan/logical/tree.h"
#include "engine/planner/rewrite/rewrites.h"

namespace reweave::engine::logical {
namespace {

/// Keeps the items of `row` that stand at the places of the needed ones among `columns`.
template <typename Item>
void keep_needed_places(std::vector<Item>& row, const std::vector<ColumnId>& columns, const ColumnSet& needed) {
  std::vector<Item> kept;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (needed.contains(columns[i])) kept.push_back(std::move(row[i]));
  }
  row = std::move(kept);
}

template <typename Item>
void keep_needed_columns(std::vector<ColumnId>& columns, std::vector<std::vector<Item>>& rows,
                         const ColumnSet& needed) {
  for (std::vector<Item>& row : rows) keep_needed_places(row, columns, needed);
  std::erase_if(columns, [&](ColumnId id) { return !needed.contains(id); });
}

/// Drops what the node defines in vain. Returns whether its first input can then stand in for it.
bool drop_unneeded(Node& node, const ColumnSet& needed) {
  const auto is_unneeded = [&](const auto& item) { return !needed.contains(item.id); };
  if (auto* rows = as<TableRows>(node)) {
    std::erase_if(rows->columns, is_unneeded);
  } else if (auto* values = as<Values>(node)) {
    keep_needed_columns(values->columns, values->rows, needed);
  } else if (auto* all = as<UnionAll>(node)) {
    keep_needed_columns(all->columns, all->sources, needed);
  } else if (auto* aggregate = as<Aggregate>(node)) {
    std::erase_if(aggregate->calls, is_unneeded);
    if (aggregate->keys.empty() && aggregate->calls.empty()) node = {Values{.rows = {{}}}, {}};
  } else if (auto* project = as<Project>(node)) {
    std::erase_if(project->definitions, is_unneeded);
    return project->definitions.empty();
  } else if (auto* window = as<Window>(node)) {
    std::erase_if(window->calls, is_unneeded);
    return window->calls.empty();
  } else if (const auto* join = as<Join>(node)) {
    if (has_mark(join->kind)) return !needed.contains(join->mark);
    return join->kind == JoinKind::scalar && !needed.overlaps(outputs_of(node.inputs[1]));
  }
  return false;
}

/// `needed` grows to hold all that is read from `node` down. Right sides go first, since they may read the left.
void prune(Node& node, ColumnSet& needed) {
  while (drop_unneeded(node, needed)) splice_out(node);
  needed.add(columns_read_by(node.operation));
  for (std::size_t i = node.inputs.size(); i-- > 0;) prune(node.inputs[i], needed);
}

}  // namespace

void prune_columns(Query& query) {
  ColumnSet needed;
  for (const ResultColumn& result : query.results) needed.add(result.id);
  prune(query.root, needed);
}

}  // namespace reweave::engine::logical
