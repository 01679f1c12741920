#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/operators/join/join_output.h"

namespace reweave::engine {

/// Rows of the side that a join holds, with those of each key side by side as a numbered group.
struct HeldRows {
  Batch rows;
  /// The first row of each group, then the count of rows. If it is empty, each row is a group.
  std::vector<std::uint32_t> bounds;
  /// One for each row, if this side has a verdict.
  std::vector<Mark> marks;
  /// The rows before this one have had their verdict.
  std::uint32_t judged = 0;

  std::uint32_t first_of(std::uint32_t group) const { return bounds.empty() ? group : bounds[group]; }
};

/// A batch of the side that streams past the held rows.
struct ProbeRows {
  Batch rows;
  /// For each row, the group with its key, or `no_row`.
  std::vector<std::uint32_t> groups;
  /// One for each row, if this side has a verdict.
  std::vector<Mark> marks;
  /// Whether these are the last held rows that it will meet, so that its verdicts are due.
  bool is_due = true;
};

/// The part of a hash or merge join that follows finding equal keys: it pairs rows, tests the residual, marks what
/// matched and gives verdicts, a batch at a time. Its output has the order of the probe rows.
class Matcher {
 public:
  Matcher(const Join& join, const PlanNode& node, ExecutionContext& context, Side probe_side);

  /// Whether anything reads the held rows, or only asks if a key is among them.
  bool needs_held_rows() const;

  const HeldRows& held() const { return held_; }
  void hold(Batch rows, std::vector<std::uint32_t> bounds);

  /// Starts on a batch, with no row marked. The caller fills in the groups, and may amend the rest, before `next`.
  ProbeRows& start(Batch rows);
  const ProbeRows& probe() const { return probe_; }

  /// The next output for the batch started, if any is left.
  std::optional<Batch> next();

  /// The next verdicts on the held rows, once no more rows will probe them.
  std::optional<Batch> next_held_verdicts();

 private:
  void mark_by_keys_alone();
  void list_single_candidates();
  void list_candidates();
  void apply_residual();
  void mark_pairs();
  void pad_unmatched(std::uint32_t first_row);
  Half probe_half() const;
  std::optional<Batch> next_pairs();

  JoinOutput output_;
  Side probe_side_;
  Verdict probe_verdict_;
  Verdict held_verdict_;
  std::uint32_t batch_rows_;

  HeldRows held_;
  ProbeRows probe_;
  bool is_busy_ = false;
  /// The next candidate: a probe row, and a position within its group.
  std::uint32_t row_ = 0;
  std::uint32_t offset_ = 0;

  /// The pairs at hand. The probe rows never descend.
  std::vector<std::uint32_t> probe_rows_;
  std::vector<std::uint32_t> held_rows_;
  bool has_gaps_ = false;
  std::vector<std::uint32_t> passed_;
};

}  // namespace reweave::engine
