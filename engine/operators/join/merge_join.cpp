#include "engine/operators/join/merge_join.h"

#include <algorithm>

#include "engine/operators/gallop.h"
#include "engine/operators/input.h"
#include "engine/operators/join/matcher.h"
#include "engine/operators/table/equality.h"
#include "engine/operators/table/key_runs.h"

namespace reweave::engine {

namespace {

/// Takes the first `rows` rows off `batch`.
Batch cut_front(Batch& batch, std::uint32_t rows) {
  if (rows == batch.rows) return std::exchange(batch, {});
  Batch front = batch.slice(0, rows);
  batch = batch.slice(rows, batch.rows - rows);
  return front;
}

/// Cuts a sorted input into batches that each hold all the rows of their keys.
/// It copies only the rows of a key that ends a batch of the input, and reads ahead only to complete those.
class WholeKeyReader {
 public:
  WholeKeyReader(Input& input, std::vector<Key> keys) : input_(input), keys_(std::move(keys)) {}

  std::span<const Key> keys() const { return keys_; }

  /// Has no rows at the end.
  Batch next() {
    if (unread_.rows == 0 && !refill()) return {};
    const std::uint32_t last = unread_.rows - 1;
    const std::uint32_t whole =
        gallop(0, last, [&](std::uint32_t row) { return !same_keys(unread_, row, unread_, last, keys_); });
    if (whole > 0) return cut_front(unread_, whole);

    const Batch model = cut_front(unread_, unread_.rows);
    const auto belongs = [&](std::uint32_t row) { return same_keys(unread_, row, model, 0, keys_); };
    BatchBuilder group;
    group.append(model);
    while (unread_.rows == 0 && refill() && belongs(0))
      group.append(cut_front(unread_, gallop(1, unread_.rows, belongs)));
    return group.take();
  }

 private:
  bool refill() {
    unread_ = input_.next().value_or(Batch());
    return unread_.rows > 0;
  }

  Input& input_;
  std::vector<Key> keys_;
  Batch unread_;
};

class MergeJoinRun {
 public:
  MergeJoinRun(const PlanNode& node, ExecutionContext& context, Input& left, Input& right)
      : join_(std::get<MergeJoin>(node.operation)),
        matcher_(join_, node, context, Side::left),
        left_(left),
        right_(right, keys_of(join_, Side::right)) {}

  std::optional<Batch> next() {
    for (;;) {
      if (std::optional<Batch> output = matcher_.next()) return output;
      if (unread_.rows == 0) unread_ = left_.next().value_or(Batch());
      if (unread_.rows == 0 && !outputs_unmatched(join_.kind, Side::right)) return std::nullopt;
      if (unread_.rows > 0 && start_rows_within_reach()) continue;
      if (std::optional<Batch> output = matcher_.next_held_verdicts()) return output;
      if (hold_next_keys()) continue;
      if (unread_.rows == 0 || !outputs_unmatched(join_.kind, Side::left)) return std::nullopt;
      std::vector<std::uint32_t>& groups = matcher_.start(std::exchange(unread_, {})).groups;
      std::fill(groups.begin(), groups.end(), no_row);
    }
  }

 private:
  bool hold_next_keys() {
    Batch rows = right_.next();
    std::vector<std::uint32_t> bounds;
    if (rows.rows > 0) find_key_runs(rows, right_.keys(), bounds);
    if (bounds.size() > rows.rows) bounds.clear();
    group_count_ = bounds.empty() ? rows.rows : static_cast<std::uint32_t>(bounds.size() - 1);
    group_ = 0;
    matcher_.hold(std::move(rows), std::move(bounds));
    return group_count_ > 0;
  }

  /// Starts the matcher on the unread left rows that do not come after all the held keys, if there are any.
  bool start_rows_within_reach() {
    if (group_count_ == 0) return false;
    const Batch& held = matcher_.held().rows;
    if (join_.keys.size() == 1) {
      const Vector& left = unread_.columns[join_.keys[0].left];
      const Vector& right = held.columns[join_.keys[0].right];
      if (left.type() == Type::integer && left.nulls() == nullptr && right.nulls() == nullptr) {
        return start_rows(
            [a = left.values<std::int64_t>(), b = right.values<std::int64_t>()](
                std::uint32_t left_row, std::uint32_t right_row) { return a[left_row] <=> b[right_row]; });
      }
    }
    return start_rows([&](std::uint32_t left_row, std::uint32_t right_row) {
      for (const JoinKey& key : join_.keys) {
        const int order = compare_cells(unread_.columns[key.left], left_row, held.columns[key.right], right_row,
                                        {.collation = key.collation});
        if (order != 0) return order;
      }
      return 0;
    });
  }

  template <typename Compare>
  bool start_rows(Compare compare_keys) {
    const HeldRows& held = matcher_.held();
    const std::uint32_t count =
        gallop(0, unread_.rows, [&](std::uint32_t row) { return compare_keys(row, held.rows.rows - 1) <= 0; });
    if (count == 0) return false;
    std::uint32_t* groups = matcher_.start(unread_.slice(0, count)).groups.data();
    std::uint32_t group = group_;
    for (std::uint32_t row = 0; row < count; ++row) {
      const auto order_to = [&](std::uint32_t other) { return compare_keys(row, held.first_of(other)); };
      group = gallop(group, group_count_ - 1, [&](std::uint32_t other) { return order_to(other) > 0; });
      groups[row] = order_to(group) == 0 ? group : no_row;
    }
    group_ = group;
    cut_front(unread_, count);
    return true;
  }

  const MergeJoin& join_;
  Matcher matcher_;
  Input& left_;
  Batch unread_;
  WholeKeyReader right_;
  std::uint32_t group_count_ = 0;
  /// No unread left row matches a held group before this one.
  std::uint32_t group_ = 0;
};

class MergeJoinOperator final : public BinaryOperator<MergeJoinRun> {
 public:
  using BinaryOperator::BinaryOperator;

  void open() override {
    BinaryOperator::open();
    right().open();
  }
};

}  // namespace

OperatorPtr make_merge_join(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<MergeJoinOperator>(node, context);
}

}  // namespace reweave::engine
