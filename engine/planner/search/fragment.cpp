#include "engine/planner/search/fragment.h"

#include "engine/data/error.h"

namespace reweave::engine::search {
namespace {

std::optional<ColumnIndex> find_position(const std::vector<ColumnId>& ids, ColumnId id) {
  const auto found = std::ranges::find(ids, id);
  return found == ids.end() ? std::nullopt : std::optional(static_cast<ColumnIndex>(found - ids.begin()));
}

}  // namespace

ColumnIndex Fragment::position_of(ColumnId id) const {
  const std::optional<ColumnIndex> position = find_position(ids, id);
  ensure(position.has_value(), "an operator's input has the columns that it reads");
  return *position;
}

std::vector<SortKey> Fragment::sort_keys(KeyList keys) const {
  std::vector<SortKey> placed(std::from_range, keys);
  for (SortKey& key : placed) key.column = position_of(key.column);
  return placed;
}

std::vector<Key> Fragment::keys(KeyList keys) const {
  std::vector<Key> placed;
  for (const SortKey& key : keys) placed.push_back({position_of(key.column), key.collation});
  return placed;
}

Fragment Assembler::build_narrow(const Need& need) {
  Fragment fragment = build(need);
  std::vector<ColumnId> ids = fragment.ids;
  std::erase_if(ids, [&](ColumnId id) { return !need.relation->columns().contains(id); });
  return project(std::move(fragment), ids);
}

Fragment Assembler::build_inner(const Need& need, const Fragment& outer, std::vector<ParameterBinding>& bindings) {
  loops_.push_back({&outer, &bindings});
  Fragment inner = build(need);
  loops_.pop_back();
  return inner;
}

Expr Assembler::bind(const Expr& expr, const std::vector<ColumnId>& ids) {
  return substitute(expr, [&](const Expr& leaf) {
    const std::optional<ColumnIndex> position = find_position(ids, leaf.column_index());
    return position ? Expr::column(*position, leaf.type()) : Expr::parameter(slot_of(leaf.column_index()), leaf.type());
  });
}

ParameterSlot Assembler::slot_of(ColumnId id) {
  for (const Loop& loop : loops_) {
    const std::optional<ColumnIndex> position = find_position(loop.outer->ids, id);
    if (!position) continue;
    const auto bound = std::ranges::find(*loop.bindings, *position, &ParameterBinding::outer_column);
    if (bound != loop.bindings->end()) return bound->slot;
    loop.bindings->push_back({new_slot(), *position});
    return loop.bindings->back().slot;
  }
  throw_internal_error("every column that an expression reads comes from an input or an enclosing loop");
}

Fragment Assembler::make(Operation operation, std::vector<PlanNode> inputs, std::vector<ColumnId> ids,
                         double rows) const {
  PlanNode node{.operation = std::move(operation), .inputs = std::move(inputs), .estimated_rows = rows};
  node.columns.reserve(ids.size());
  for (const ColumnId id : ids) node.columns.push_back({workspace_.query.columns[id].label, workspace_.type_of(id)});
  return {std::move(node), std::move(ids)};
}

Fragment Assembler::make(Operation operation, Fragment input, std::vector<ColumnId> ids, double rows) const {
  std::vector<PlanNode> inputs;
  inputs.push_back(std::move(input.node));
  return make(std::move(operation), std::move(inputs), std::move(ids), rows);
}

Fragment Assembler::extend(Operation operation, Fragment input, double rows, const std::vector<ColumnId>& added) const {
  std::vector<ColumnId> ids = std::move(input.ids);
  ids.append_range(added);
  return make(std::move(operation), std::move(input), std::move(ids), rows);
}

Fragment Assembler::project(Fragment input, const std::vector<ColumnId>& ids) const {
  if (input.ids == ids) return input;
  const auto* earlier = std::get_if<Project>(&input.node.operation);
  Project project;
  for (const ColumnId id : ids) {
    const ColumnIndex position = input.position_of(id);
    project.expressions.push_back(earlier ? earlier->expressions[position]
                                          : Expr::column(position, workspace_.type_of(id)));
  }
  const double rows = input.node.estimated_rows;
  return earlier ? make(std::move(project), std::move(input.node.inputs), ids, rows)
                 : make(std::move(project), std::move(input), ids, rows);
}

std::vector<PlanNode> nodes_of(Fragment first, Fragment second) {
  std::vector<PlanNode> nodes;
  nodes.reserve(2);
  nodes.push_back(std::move(first.node));
  nodes.push_back(std::move(second.node));
  return nodes;
}

}  // namespace reweave::engine::search
