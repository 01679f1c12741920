#include "engine/operators/join/matcher.h"

#include <algorithm>

namespace reweave::engine {

Matcher::Matcher(const Join& join, const PlanNode& node, ExecutionContext& context, Side probe_side)
    : output_(join, node, context),
      probe_side_(probe_side),
      probe_verdict_(verdict_of(join.kind, probe_side)),
      held_verdict_(verdict_of(join.kind, opposite(probe_side))),
      batch_rows_(context.settings().batch_rows) {}

bool Matcher::needs_held_rows() const {
  return outputs_pairs(output_.join().kind) || output_.join().residual || held_verdict_ != Verdict::nothing;
}

void Matcher::hold(Batch rows, std::vector<std::uint32_t> bounds) {
  held_ = {.rows = std::move(rows), .bounds = std::move(bounds)};
  if (held_verdict_ != Verdict::nothing) held_.marks.resize(held_.rows.rows);
}

ProbeRows& Matcher::start(Batch rows) {
  probe_.rows = std::move(rows);
  probe_.groups.resize(probe_.rows.rows);
  if (probe_verdict_ != Verdict::nothing) probe_.marks.assign(probe_.rows.rows, Mark::unmatched);
  probe_.is_due = true;
  is_busy_ = true;
  row_ = 0;
  offset_ = 0;
  return probe_;
}

std::optional<Batch> Matcher::next() {
  if (!is_busy_) return std::nullopt;
  const Join& join = output_.join();
  if (row_ == 0 && offset_ == 0) {
    output_.context().charge(probe_.rows.rows);
    forget_null_keys(join, probe_side_, probe_.rows, probe_.groups);
  }
  const bool has_pairs = outputs_pairs(join.kind) && held_.rows.rows > 0;
  if (has_pairs || join.residual) {
    while (row_ < probe_.rows.rows) {
      if (std::optional<Batch> pairs = next_pairs()) return pairs;
    }
  } else {
    mark_by_keys_alone();
  }
  is_busy_ = false;
  if (has_pairs || !probe_.is_due) return std::nullopt;
  return output_.verdicts(probe_side_, probe_.rows, probe_.marks);
}

void Matcher::mark_by_keys_alone() {
  const Selection groups = probe_.groups;
  if (probe_verdict_ != Verdict::nothing) {
    Mark* marks = probe_.marks.data();
    for (std::size_t row = 0; row < groups.size(); ++row)
      marks[row] = groups[row] != no_row ? Mark::matched : marks[row];
  }
  if (held_verdict_ == Verdict::nothing) return;
  for (const std::uint32_t group : groups) {
    if (group == no_row || held_.marks[held_.first_of(group)] == Mark::matched) continue;
    std::fill(held_.marks.begin() + held_.first_of(group), held_.marks.begin() + held_.first_of(group + 1),
              Mark::matched);
  }
}

std::optional<Batch> Matcher::next_pairs() {
  const std::uint32_t first_row = row_;
  has_gaps_ = false;
  if (held_.bounds.empty()) {
    list_single_candidates();
  } else {
    list_candidates();
  }
  if (output_.join().residual && !probe_rows_.empty()) apply_residual();
  mark_pairs();
  if (!outputs_pairs(output_.join().kind) || held_.rows.rows == 0) return std::nullopt;
  if (probe_verdict_ == Verdict::padded_if_unmatched && probe_.is_due) pad_unmatched(first_row);
  if (probe_rows_.empty()) return std::nullopt;
  const Half held{.batch = held_.rows, .rows = held_rows_, .has_gaps = has_gaps_};
  return probe_side_ == Side::left ? output_.pairs(probe_half(), held) : output_.pairs(held, probe_half());
}

void Matcher::list_single_candidates() {
  const Selection groups = probe_.groups;
  probe_rows_.resize(groups.size());
  held_rows_.resize(groups.size());
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < groups.size(); ++row) {
    const std::uint32_t group = groups[row];
    probe_rows_[count] = row;
    held_rows_[count] = group;
    count += group != no_row;
  }
  probe_rows_.resize(count);
  held_rows_.resize(count);
  row_ = probe_.rows.rows;
}

void Matcher::list_candidates() {
  const bool one_match_settles = !outputs_pairs(output_.join().kind) && probe_verdict_ != Verdict::nothing;
  const bool pads = probe_verdict_ == Verdict::padded_if_unmatched;
  std::uint32_t room = batch_rows_;
  std::uint32_t count = 0;
  std::uint32_t row = row_;
  std::uint32_t offset = offset_;
  for (const std::uint32_t rows = probe_.rows.rows; row < rows && room > 0; ++row, offset = 0) {
    const std::uint32_t group = probe_.groups[row];
    if (group == no_row || (one_match_settles && probe_.marks[row] == Mark::matched)) {
      room -= pads ? 1 : 0;
      continue;
    }
    const std::uint32_t first = held_.bounds[group] + offset;
    const std::uint32_t left = held_.bounds[group + 1] - first;
    const std::uint32_t taken = std::min(left, room);
    if (count + taken > probe_rows_.size()) {
      probe_rows_.resize(std::min<std::size_t>(batch_rows_, 2 * std::size_t{count + taken}));
      held_rows_.resize(probe_rows_.size());
    }
    for (std::uint32_t i = 0; i < taken; ++i) {
      probe_rows_[count + i] = row;
      held_rows_[count + i] = first + i;
    }
    count += taken;
    room -= taken;
    if (taken < left) {
      offset += taken;
      break;
    }
  }
  row_ = row;
  offset_ = offset;
  probe_rows_.resize(count);
  held_rows_.resize(count);
}

void Matcher::apply_residual() {
  output_.context().charge(probe_rows_.size());
  const Half held{.batch = held_.rows, .rows = held_rows_};
  if (probe_side_ == Side::left) {
    output_.test_residual(probe_half(), held, passed_);
  } else {
    output_.test_residual(held, probe_half(), passed_);
  }
  for (std::size_t i = 0; i < passed_.size(); ++i) {
    probe_rows_[i] = probe_rows_[passed_[i]];
    held_rows_[i] = held_rows_[passed_[i]];
  }
  probe_rows_.resize(passed_.size());
  held_rows_.resize(passed_.size());
}

void Matcher::mark_pairs() {
  const auto mark = [](std::span<Mark> marks, Selection rows) {
    if (marks.empty()) return;
    for (const std::uint32_t row : rows) marks[row] = Mark::matched;
  };
  mark(probe_.marks, probe_rows_);
  mark(held_.marks, held_rows_);
}

/// Slips in, at its place, a pair with a gap for each row from `first_row` that has met all its candidates in vain.
void Matcher::pad_unmatched(std::uint32_t first_row) {
  std::size_t from = probe_rows_.size();
  std::size_t to = from + std::count(probe_.marks.begin() + first_row, probe_.marks.begin() + row_, Mark::unmatched);
  has_gaps_ = to > from;
  probe_rows_.resize(to);
  held_rows_.resize(to);
  for (std::uint32_t row = row_; to > from;) {
    if (probe_.marks[--row] != Mark::unmatched) continue;
    for (; from > 0 && probe_rows_[from - 1] > row; --from, --to) {
      probe_rows_[to - 1] = probe_rows_[from - 1];
      held_rows_[to - 1] = held_rows_[from - 1];
    }
    --to;
    probe_rows_[to] = row;
    held_rows_[to] = no_row;
  }
}

/// If each probe row appears once, its vectors pass through uncopied.
Half Matcher::probe_half() const {
  const bool is_whole =
      probe_rows_.size() == probe_.rows.rows &&
      (held_.bounds.empty() || std::adjacent_find(probe_rows_.begin(), probe_rows_.end()) == probe_rows_.end());
  return {.batch = probe_.rows, .rows = is_whole ? std::nullopt : std::optional<Selection>(probe_rows_)};
}

std::optional<Batch> Matcher::next_held_verdicts() {
  while (held_.judged < held_.marks.size()) {
    const std::uint32_t first = held_.judged;
    const std::uint32_t count = std::min(batch_rows_, held_.rows.rows - first);
    held_.judged += count;
    output_.context().charge(count);
    const std::span marks = std::span(held_.marks).subspan(first, count);
    if (auto batch = output_.verdicts(opposite(probe_side_), held_.rows.slice(first, count), marks)) return batch;
  }
  return std::nullopt;
}

}  // namespace reweave::engine
