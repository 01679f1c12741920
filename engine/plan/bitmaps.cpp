#include "engine/plan/bitmaps.h"

#include <algorithm>

#include "engine/plan/columns.h"
#include "engine/plan/join_kind.h"
#include "engine/plan/overloaded.h"

namespace reweave::engine {
namespace {

/// The column of `input` that has, in each of its rows that counts, the value of an output column.
std::optional<ColumnIndex> deciding_column(const PlanNode& node, ColumnIndex column, std::size_t input) {
  if (std::holds_alternative<Concat>(node.operation)) return column;
  const std::optional<ColumnOrigin> origin = origin_of(node, column);
  if (!origin) return std::nullopt;
  if (const Aggregate* aggregate = as_aggregate(node);
      aggregate && aggregate->keys[column].collation != Collation::binary) {
    return std::nullopt;
  }
  const Join* join = as_join(node);
  if (!join) return origin->column;
  if (!keeps_values_of_input(join->kind, origin->input)) return std::nullopt;
  if (origin->input == input) return origin->column;
  // A row of the other input matters only as a match, unless IN looks to it for a NULL.
  if (has_mark(join->kind)) return std::nullopt;
  for (const JoinKey& key : join->keys) {
    if (key.collation != Collation::binary || (input == 0 ? key.right : key.left) != origin->column) continue;
    return input == 0 ? key.left : key.right;
  }
  return std::nullopt;
}

/// Whether dropping a row of `input` could change what becomes of rows with other values.
bool relates_rows(const PlanNode& node, std::size_t input) {
  return match(
      node.operation, [](const Sort& sort) { return sort.limit.has_value(); }, [](const Top&) { return true; },
      [](const Segment&) { return true; }, [](const Window&) { return true; },
      [input](const LoopJoin&) { return input == 1; }, [](const auto&) { return false; });
}

void collect_targets(const PlanNode& node, const std::vector<ColumnIndex>& columns,
                     std::vector<BitmapTarget>& targets) {
  if (std::holds_alternative<Scan>(node.operation)) targets.push_back({&node, columns});
  for (std::size_t input = 0; input < node.inputs.size(); ++input) {
    if (relates_rows(node, input)) continue;
    std::vector<ColumnIndex> below;
    for (const ColumnIndex column : columns) {
      if (const std::optional<ColumnIndex> deciding = deciding_column(node, column, input)) below.push_back(*deciding);
    }
    if (below.size() == columns.size()) collect_targets(node.inputs[input], below, targets);
  }
}

}  // namespace

std::vector<BitmapTarget> bitmap_targets(const PlanNode& hash_join) {
  const Join& join = *as_join(hash_join);
  std::vector<BitmapTarget> targets;
  if (join.keys.empty() || !drops_unmatched_right_rows(join.kind)) return targets;
  std::vector<ColumnIndex> columns(join.keys.size());
  std::ranges::transform(join.keys, columns.begin(), &JoinKey::right);
  collect_targets(hash_join.inputs[1], columns, targets);
  return targets;
}

}  // namespace reweave::engine
