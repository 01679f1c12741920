#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/data/hash.h"
#include "engine/data/order.h"
#include "engine/data/value.h"
#include "engine/expr/expr.h"
#include "engine/plan/aggregate.h"
#include "engine/storage/table.h"

// The physical plan: an immutable tree that runs at any DOP. Everywhere in it, a column is a position in the operator's
// input; for a join, in the left input's columns followed by the right's.

namespace reweave::engine {

/// A node's place in the plan in preorder, from 0 at the root.
using NodeId = std::uint32_t;

struct SeekBound {
  Expr value;
  bool inclusive = true;
};

/// The stretch of an index whose leading keys equal `prefix` and whose next key lies between the bounds. Its
/// expressions read no column. As in SQL, NULL equals nothing and lies within no bounds.
struct Seek {
  std::vector<Expr> prefix;
  std::optional<SeekBound> lowest;
  std::optional<SeekBound> highest;

  /// How many of the index's keys it searches by.
  std::size_t keys_searched() const { return prefix.size() + (lowest || highest ? 1 : 0); }
};

/// Drops rows that cannot match the hash join `join`, on whose probe side the scan lies.
struct BitmapTest {
  NodeId join = 0;
  /// Among the columns read, one for each key of the join.
  std::vector<ColumnIndex> columns;
};

/// Reads a table in the order of `index`, or else of its storage.
struct Scan {
  std::shared_ptr<const Table> table;
  /// Among the schema's indexes.
  std::optional<std::uint32_t> index;
  std::optional<Seek> seek;
  /// Reads only the range partition with this number.
  std::optional<Expr> partition;
  /// Whether the threads of the branch share the pages through the page supplier, or each reads them all.
  bool parallel = false;
  /// The table's columns to read. The node outputs as many of the first as it has columns; the rest serve only to
  /// filter.
  std::vector<ColumnIndex> reads;
  /// Over the columns read.
  std::optional<Expr> predicate;
  std::vector<BitmapTest> bitmaps;

  PathKey path_key() const { return {index, partition.has_value()}; }
};

/// Rows of expressions that read no column. Every thread that runs it gets them all.
struct ConstantScan {
  std::vector<std::vector<Expr>> rows;
};

struct Filter {
  Expr predicate;
};

struct Project {
  std::vector<Expr> expressions;
};

struct Sort {
  std::vector<SortKey> keys;
  /// Keeps only the first so many rows.
  std::optional<std::uint64_t> limit;
};

struct Top {
  std::optional<std::uint64_t> limit;
  std::uint64_t offset = 0;
};

/// The rows of each input in turn. The inputs have the same types.
struct Concat {};

/// A semi or anti join outputs the named side's columns alone. An `exists` join outputs each row of the named side
/// once, followed by 1 if it has a match and 0 if not; an `in` join gives NULL in place of 0 if its condition was ever
/// NULL.
enum class JoinKind {
  inner,
  left_outer,
  right_outer,
  full_outer,
  left_semi,
  left_anti,
  left_exists,
  left_in,
  right_semi,
  right_anti,
  right_exists,
  right_in,
};

/// Two columns of one type, each a position in its own input.
struct JoinKey {
  ColumnIndex left = 0;
  ColumnIndex right = 0;
  Collation collation = Collation::binary;
  /// IS rather than =.
  bool nulls_match = false;
};

/// What all joins share. Two rows match if all their keys do and `residual` is true.
struct Join {
  JoinKind kind = JoinKind::inner;
  std::vector<JoinKey> keys;
  std::optional<Expr> residual;
  /// The columns to keep, of those that `kind` outputs.
  std::vector<ColumnIndex> outputs;
};

/// Builds on the left and probes with the right; keeps no order. With no keys, every pair is a candidate.
/// It runs every kind but `left_in`. A `right_in` join has one key and no residual.
struct HashJoin : Join {
  /// Whether a scan on the probe side tests this join's bitmap.
  bool builds_bitmap = false;
};

/// Both inputs ascend by the keys, NULLs first. It runs the inner and outer kinds, `left_semi` and `left_anti`.
/// The left's order is kept unless unmatched right rows are output.
struct MergeJoin : Join {};

struct ParameterBinding {
  ParameterSlot slot = 0;
  ColumnIndex outer_column = 0;
};

/// Runs the right input afresh for each left row, whose order it keeps. It has no keys, runs `inner` and the `left_`
/// kinds, and has no exchange on its right.
struct LoopJoin : Join {
  std::vector<ParameterBinding> bindings;
};

/// Outputs the keys, then each call's result or, in the partial phase, its state columns. With no keys, a complete or
/// global aggregate outputs exactly one row, and a partial one at most one.
struct Aggregate {
  AggregatePhase phase = AggregatePhase::complete;
  std::vector<Key> keys;
  std::vector<AggregateCall> calls;
};

/// Keeps no order. A partial one never spills, and may output a group many times.
struct HashAggregate : Aggregate {};

/// Needs each group's rows side by side, and keeps their order.
struct StreamAggregate : Aggregate {};

/// Appends a column that is 1 on the first row and wherever the keys change, and 0 elsewhere.
struct Segment {
  std::vector<Key> keys;
};

/// Appends a column for each call. Its input is sorted, and has passed through a segment for each column named here.
struct Window {
  ColumnIndex partition_start = 0;
  /// Marks each group of rows that tie in the window's order. It may be absent if no call depends on ties.
  std::optional<ColumnIndex> peers_start;
  std::vector<WindowCall> calls;
};

enum class ExchangeKind {
  gather,       ///< From DOP producers to one consumer.
  distribute,   ///< From one to DOP.
  repartition,  ///< From DOP to DOP.
};

enum class Routing { hash, round_robin, broadcast, range, demand };

struct Exchange {
  ExchangeKind kind = ExchangeKind::gather;
  /// A gather has no choice to make, and ignores this. Only a distribute routes by demand, one row at a time.
  Routing routing = Routing::round_robin;
  /// What hash routing hashes, or the one key of range routing.
  std::vector<Key> keys;
  /// Ascending. A key's range is the count of boundaries at or below it, and the ranges are dealt to the consumers in
  /// order.
  std::vector<Value> boundaries;
  /// If not empty, the exchange is merging: each producer's rows have this order, and so will each consumer's.
  std::vector<SortKey> order;
};

using Operation = std::variant<Scan, ConstantScan, Filter, Project, Sort, Top, Concat, HashJoin, MergeJoin, LoopJoin,
                               HashAggregate, StreamAggregate, Segment, Window, Exchange>;

struct OutputColumn {
  /// The result's name at the root; elsewhere only a label for people.
  std::string name;
  Type type = Type::integer;
};

struct PlanNode {
  NodeId id = 0;
  Operation operation;
  std::vector<PlanNode> inputs;
  std::vector<OutputColumn> columns;
  /// Over all threads, for one execution.
  double estimated_rows = 0;
};

struct Plan {
  /// Runs on thread zero.
  PlanNode root;
  std::uint32_t node_count = 1;
  std::uint32_t parameter_count = 0;
  /// From a MAXDOP hint, which overrides the setting.
  std::optional<std::uint32_t> dop;
};

/// Calls `visit` on `node` and everything below it, in preorder.
template <typename Node, typename Visit>
void for_each_node(Node& node, Visit&& visit) {
  visit(node);
  for (Node& input : node.inputs) for_each_node(input, visit);
}

}  // namespace reweave::engine
