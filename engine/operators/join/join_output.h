#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/operators/context.h"
#include "engine/plan/join_kind.h"

namespace reweave::engine {

enum class Side { left, right };

constexpr Side opposite(Side side) { return side == Side::left ? Side::right : Side::left; }

/// Whether a row has met a match. Only an `in` join has `unknown`.
enum class Mark : std::uint8_t { unmatched, matched, unknown };

/// What a join outputs for a row of one side, apart from its pairs, once all its matches are known.
enum class Verdict { nothing, padded_if_unmatched, itself_if_matched, itself_if_unmatched, itself_and_mark };

Verdict verdict_of(JoinKind kind, Side side);

/// Whether a row can be output that matches nothing.
bool outputs_unmatched(JoinKind kind, Side side);

/// The keys as positions in one input.
std::vector<Key> keys_of(const Join& join, Side side);

/// Sets to `no_row` the group of each row that has a NULL in a key which is compared with `=`.
void forget_null_keys(const Join& join, Side side, const Batch& batch, std::span<std::uint32_t> groups);

/// One side's half of some pairs.
struct Half {
  const Batch& batch;
  /// All the rows in order, if absent.
  std::optional<Selection> rows;
  /// Whether `rows` may hold `no_row`.
  bool has_gaps = false;

  std::uint32_t size() const { return rows ? static_cast<std::uint32_t>(rows->size()) : batch.rows; }
};

/// Evaluates a join's residual and assembles its output, however the candidate pairs were found.
class JoinOutput {
 public:
  JoinOutput(const Join& join, const PlanNode& node, ExecutionContext& context);

  const Join& join() const { return join_; }
  ExecutionContext& context() const { return context_; }

  /// The pairs, with only those columns that the residual reads.
  Batch residual_input(const Half& left, const Half& right) const;

  /// Sets `passed` to the positions of the pairs that satisfy the residual, which the join has.
  void test_residual(const Half& left, const Half& right, std::vector<std::uint32_t>& passed) const;

  Batch pairs(const Half& left, const Half& right) const;

  /// The output that the verdict of `side` gives for `rows`, if there is any.
  std::optional<Batch> verdicts(Side side, const Batch& rows, std::span<const Mark> marks) const;

 private:
  Vector pair_column(const Half& left, const Half& right, ColumnIndex column) const;

  const Join& join_;
  const PlanNode& node_;
  ExecutionContext& context_;
  std::size_t left_width_;
  std::vector<ColumnIndex> residual_columns_;
};

}  // namespace reweave::engine
