#include "engine/operators/join/spilled_join.h"

namespace reweave::engine {

SpilledJoin::SpilledJoin(Workspace& workspace, JoinKind kind, std::span<const Key> build_keys,
                         std::span<const Key> probe_keys)
    : workspace_(workspace),
      kind_(kind),
      build_keys_(build_keys),
      probe_keys_(probe_keys),
      build_(workspace, build_keys, 0),
      probe_(workspace, probe_keys, 0) {}

void SpilledJoin::finish_build() { build_queues_ = std::move(build_).finish(); }

void SpilledJoin::finish_probe() { add_partitions(std::move(build_queues_), std::move(probe_).finish(), 1); }

void SpilledJoin::add_partitions(std::vector<SpillQueue> build, std::vector<SpillQueue> probe, std::uint32_t depth) {
  std::uint64_t all_rows = 0;
  for (const SpillQueue& queue : build) all_rows += queue.rows();
  for (std::size_t i = 0; i < build.size(); ++i) {
    const bool can_match = !build[i].empty() && !probe[i].empty();
    const bool has_verdicts = (!build[i].empty() && outputs_unmatched(kind_, Side::left)) ||
                              (!probe[i].empty() && outputs_unmatched(kind_, Side::right));
    if (!can_match && !has_verdicts) continue;
    const bool is_worth_splitting = can_match && build[i].rows() * 4 <= all_rows * 3;
    waiting_.push_back({std::move(build[i]), std::move(probe[i]), depth, is_worth_splitting});
  }
}

/// However small the share, a round takes a batch's worth of rows.
void SpilledJoin::load(SpillQueue& queue, BuildSide& build) {
  while (!queue.empty() && (build.bytes() <= workspace_.share() || build.rows() < workspace_.batch_rows())) {
    Batch block = *queue.pop();
    workspace_.context().charge(block.rows);
    build.append(std::move(block));
  }
}

std::vector<SpillQueue> SpilledJoin::split(SpillQueue queue, std::span<const Key> keys, std::uint32_t depth) {
  Partitioner partitioner(workspace_, keys, depth);
  while (const std::optional<Batch> block = queue.pop()) partitioner.add(*block);
  return std::move(partitioner).finish();
}

bool SpilledJoin::next_round(BuildSide& build) {
  if (current_ && !current_->build.empty()) {
    workspace_.context().probe("hash join takes a partition in several rounds");
    load(current_->build, build);
    unread_probe_ = current_->probe;
    return true;
  }
  while (!waiting_.empty()) {
    current_ = std::move(waiting_.back());
    waiting_.pop_back();
    auto& [unread_build, probe, depth, is_worth_splitting] = *current_;
    SpillQueue whole_build = unread_build;
    load(unread_build, build);
    if (unread_build.empty() || !is_worth_splitting) {
      const bool keeps_marks = !unread_build.empty() && verdict_of(kind_, Side::right) != Verdict::nothing;
      matched_.assign(keeps_marks ? probe.rows() : 0, false);
      unread_probe_ = probe;
      return true;
    }
    workspace_.context().probe("hash join splits a partition");
    build.take();
    std::vector<SpillQueue> build_parts = split(std::move(whole_build), build_keys_, depth);
    add_partitions(std::move(build_parts), split(probe, probe_keys_, depth), depth + 1);
  }
  current_.reset();
  return false;
}

void SpilledJoin::recall_marks(ProbeRows& probe) {
  probe.is_due = current_->build.empty();
  if (matched_.empty()) return;
  recalled_at_ = matched_.size() - unread_probe_->rows() - probe.rows.rows;
  for (std::uint32_t row = 0; row < probe.rows.rows; ++row) {
    if (matched_[*recalled_at_ + row]) probe.marks[row] = Mark::matched;
  }
}

void SpilledJoin::keep_marks(const ProbeRows& probe) {
  if (!recalled_at_) return;
  for (std::uint32_t row = 0; row < probe.rows.rows; ++row) {
    matched_[*recalled_at_ + row] = probe.marks[row] == Mark::matched;
  }
  recalled_at_.reset();
}

}  // namespace reweave::engine
