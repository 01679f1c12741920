#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine/data/hash.h"
#include "engine/data/order.h"
#include "engine/expr/expr.h"
#include "engine/plan/aggregate.h"
#include "engine/storage/table.h"

// The logical plan: what a query means, with no word on how to run it.
//
// Every `ColumnIndex` in it, whether in an expression, a key or a call, is a `ColumnId`. One node defines each id, so a
// table, view or WITH clause gets fresh ids for each use. A node may read any column that comes out of its inputs and,
// inside a subquery, those of the left side of any enclosing subquery join. Keys, and the arguments of calls, never
// name such an outer column directly: a `Project` gives it a new id first. Unused columns cost nothing.
//
// DISTINCT is an `Aggregate` with no calls, and UNION is DISTINCT over `UnionAll`. INTERSECT and EXCEPT are DISTINCT
// over a `semi` or `anti` join whose condition compares each pair of columns with IS.

namespace reweave::engine::logical {

/// A position in `Query::columns`.
using ColumnId = ColumnIndex;

struct Column {
  /// For people who read the plan.
  std::string label;
  Type type = Type::integer;
};

struct TableColumn {
  ColumnId id = 0;
  /// In the table's schema.
  ColumnIndex position = 0;
};

/// It need list only the columns that the query uses.
struct TableRows {
  std::shared_ptr<const Table> table;
  std::vector<TableColumn> columns;
};

/// Each expression has its column's type. SELECT without FROM is one row of no columns.
struct Values {
  std::vector<ColumnId> columns;
  std::vector<std::vector<Expr>> rows;
};

struct Filter {
  Expr predicate;
};

struct Definition {
  ColumnId id = 0;
  Expr value;
};

/// Adds columns, and hides none. A definition cannot read another of the same node.
struct Project {
  std::vector<Definition> definitions;
};

/// From `semi` on these are the subquery joins: each outputs a left row at most once, and its right side may read the
/// left's columns.
enum class JoinKind {
  inner,
  left,
  right,
  full,
  semi,    ///< The left rows that have a match.
  anti,    ///< The left rows that have none.
  exists,  ///< Every left row, with `mark` 1 if it has a match and 0 if not.
  in,      ///< As `exists`, but with NULL in place of 0 if the condition, the IN's comparison, was ever NULL.
  scalar,  ///< Every left row, with the columns of the right's first row, or NULLs. It has no condition.
};

struct Join {
  JoinKind kind = JoinKind::inner;
  /// Without one, every pair matches.
  std::optional<Expr> condition;
  /// The integer column that an `exists` or `in` join defines.
  ColumnId mark = 0;
};

template <typename Call>
struct Computed {
  ColumnId id = 0;
  Call call;
};

/// Outputs the keys, under the ids they came with, and the calls' results. With no keys it outputs exactly one row.
struct Aggregate {
  std::vector<Key> keys;
  std::vector<Computed<AggregateCall>> calls;
};

/// Adds a column for each call. Calls over different windows take a node each.
struct Window {
  std::vector<Key> partition;
  std::vector<SortKey> order;
  std::vector<Computed<WindowCall>> calls;
};

/// Its order lasts through filters, projections, limits and the left side of subquery joins. It counts at the root,
/// under a limit, on the right of a `scalar` join and under group_concat; elsewhere it is ignored.
struct Sort {
  std::vector<SortKey> keys;
};

struct Limit {
  std::optional<std::uint64_t> count;
  std::uint64_t offset = 0;
};

struct UnionAll {
  std::vector<ColumnId> columns;
  /// For each input, the column that feeds each of `columns`. It has the same type.
  std::vector<std::vector<ColumnId>> sources;
};

using Operation = std::variant<TableRows, Values, Filter, Project, Join, Aggregate, Window, Sort, Limit, UnionAll>;

struct Node {
  Operation operation;
  std::vector<Node> inputs;
};

/// A node over `inputs`, which it moves where a braced list would copy them.
template <typename... Inputs>
Node make_node(Operation operation, Inputs... inputs) {
  Node node{std::move(operation), {}};
  node.inputs.reserve(sizeof...(inputs));
  (node.inputs.push_back(std::move(inputs)), ...);
  return node;
}

/// The OPTION clause. Naming some join or grouping methods rules out the others, wherever a named one is legal.
struct Hints {
  /// From 1 to `max_dop`. MAXDOP 0 leaves it empty.
  std::optional<std::uint32_t> max_dop;
  bool hash_join = false;
  bool merge_join = false;
  bool loop_join = false;
  bool hash_group = false;
  bool order_group = false;
  bool force_order = false;
  /// QUERYTRACEON 8649.
  bool force_parallel = false;
  /// QUERYTRACEON 2329.
  bool no_few_outer_rows = false;
};

struct ResultColumn {
  std::string name;
  ColumnId id = 0;
};

struct Query {
  Node root;
  std::vector<Column> columns;
  /// An id may appear more than once.
  std::vector<ResultColumn> results;
  Hints hints;

  ColumnId add_column(std::string label, Type type) {
    columns.push_back({std::move(label), type});
    return static_cast<ColumnId>(columns.size() - 1);
  }
};

}  // namespace reweave::engine::logical
