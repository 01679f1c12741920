#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/plan/logical/column_set.h"
#include "engine/plan/logical/logical.h"

// Questions about logical plans, and small edits to them.

namespace reweave::engine::logical {

/// The node's operation if it is of that kind, and otherwise null.
template <typename Kind>
Kind* as(Node& node) {
  return std::get_if<Kind>(&node.operation);
}

template <typename Kind>
const Kind* as(const Node& node) {
  return std::get_if<Kind>(&node.operation);
}

constexpr bool is_subquery_join(JoinKind kind) { return kind >= JoinKind::semi; }
constexpr bool has_mark(JoinKind kind) { return kind == JoinKind::exists || kind == JoinKind::in; }
constexpr bool outputs_right(JoinKind kind) { return !is_subquery_join(kind) || kind == JoinKind::scalar; }

/// Calls back for each expression of `operation`, and for each column that it reads outside of one.
void for_each_read(Operation& operation, const std::function<void(Expr&)>& visit_expr,
                   const std::function<void(ColumnId&)>& visit_column);

ColumnSet columns_read_by(const Operation& operation);
ColumnSet columns_defined_by(const Operation& operation);
ColumnSet outputs_of(const Node& node);

/// The columns of enclosing queries that `node` and those below it read.
ColumnSet outer_columns_of(const Node& node);

std::vector<Expr> conjuncts_of(const std::optional<Expr>& condition);
std::optional<Expr> condition_of(std::vector<Expr> conjuncts);

/// Puts a node for `operation` in the place of `node`, with `node` as its input.
void put_above(Node& node, Operation operation);

/// As `put_above`, unless there is nothing to do.
void put_filter_above(Node& node, std::vector<Expr> conjuncts);
void put_project_above(Node& node, std::vector<Definition> definitions);

/// Puts the first input of `node` in its place.
void splice_out(Node& node);

/// Removes the items that satisfy `wanted`, and returns them.
template <typename Item, typename Predicate>
std::vector<Item> extract_if(std::vector<Item>& items, Predicate wanted) {
  std::vector<Item> taken;
  std::erase_if(items, [&](const Item& item) {
    if (!wanted(item)) return false;
    taken.push_back(item);
    return true;
  });
  return taken;
}

}  // namespace reweave::engine::logical
