#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/sql/bind/context.h"
#include "engine/sql/bind/operand.h"

namespace reweave::engine::binder {

struct Output {
  /// As a derived table's column.
  std::string name;
  /// As a column of the statement's result.
  std::string heading;
  /// The value, which is yet to be computed, and its traits in the first arm of a compound: those of a derived table.
  Operand operand;
  /// Its traits in the last arm: those of a subquery in an expression.
  Traits last_traits;
};

/// A bound SELECT.
struct Relation {
  logical::Node node;
  std::vector<Output> columns;
};

/// A column of `node` for each of `values`, adding a projection for those that are not yet one.
std::vector<ColumnId> materialize(logical::Node& node, std::span<const Expr> values, Context& context);

/// The same for a relation's columns, whose values become those columns.
std::vector<ColumnId> materialize(Relation& relation, Context& context);

/// Gives a relation's columns the values and traits that they have in a derived table.
void read_as_table(Relation& relation, Context& context);

/// The rows of all `arms`, which have equally many columns, under the names of the first.
Relation union_all(std::vector<Relation> arms, Context& context);

/// Adds `key` unless its column is there already.
void add_key(std::vector<Key>& keys, Key key);

/// Keeps one of each set of rows whose columns are equal by `collations`. Each of `passengers` is taken from that row,
/// and is changed to read its new column.
void remove_duplicates(Relation& relation, std::span<const Collation> collations, std::span<Expr> passengers,
                       Context& context);

}  // namespace reweave::engine::binder
