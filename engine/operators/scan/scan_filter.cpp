#include "engine/operators/scan/scan_filter.h"

#include <algorithm>

namespace reweave::engine {

ScanFilter::ScanFilter(const Scan& scan, const std::optional<Expr>& cutoff, const AccessPath& path,
                       ExecutionContext& context)
    : workspace_{context} {
  workspace_.columns.reserve(scan.reads.size());
  for (const ColumnIndex column : scan.reads) workspace_.columns.push_back(&path.column(column));
  if (cutoff) add_conjunct(*cutoff);
  if (scan.predicate) add_conjunct(*scan.predicate);
  if (!steps_.empty() || !fallible_steps_.empty()) workspace_.batch.columns.resize(scan.reads.size());
  for (const BitmapTest& bitmap : scan.bitmaps) steps_.push_back(make_bitmap_filter(bitmap, workspace_));
}

void ScanFilter::add_conjunct(const Expr& conjunct) {
  if (conjunct.is_call(Function::logical_and)) {
    for (const Expr& part : conjunct.arguments()) add_conjunct(part);
    return;
  }
  if (const std::optional<RangeFilter> range = RangeFilter::of(conjunct, workspace_.columns)) {
    ranges_.emplace_back(*range, PageVerdict::some);
    if (range->tests_codes()) return;
  }
  (conjunct.may_fail() ? fallible_steps_ : steps_).push_back(make_conjunct_filter(conjunct, workspace_));
}

void ScanFilter::bind() {
  for (auto& [range, verdict] : ranges_) range.bind(workspace_.context.parameters());
  for (const auto& step : steps_) step->bind();
}

bool ScanFilter::enter_page(std::uint32_t page) {
  for (auto& [range, verdict] : ranges_) {
    verdict = range.judge(page);
    if (verdict == PageVerdict::none) return false;
  }
  return std::all_of(steps_.begin(), steps_.end(), [&](const auto& step) { return step->may_pass_page(page); });
}

void ScanFilter::narrow_by_ranges(Candidates& candidates) {
  const auto is_open = [](const auto& entry) { return entry.second == PageVerdict::some && entry.first.tests_codes(); };
  if (std::none_of(ranges_.begin(), ranges_.end(), is_open)) return;
  MaskBuffer mask(candidates.size());
  std::fill_n(mask.data(), candidates.size(), 1);
  for (const auto& entry : ranges_) {
    if (is_open(entry)) entry.first.unmark_failures(candidates.stretch(), mask.data());
  }
  candidates.keep_marked(mask.data());
}

void ScanFilter::narrow(Candidates& candidates) {
  narrow_by_ranges(candidates);
  // One pass of a bubble sort each time is enough to follow costs that change slowly.
  for (std::size_t i = steps_.size(); i-- > 1;) {
    if (steps_[i]->cost_of_a_drop() < steps_[i - 1]->cost_of_a_drop()) std::swap(steps_[i], steps_[i - 1]);
  }
  for (const auto* steps : {&steps_, &fallible_steps_}) {
    for (const auto& step : *steps) {
      if (candidates.size() > 0) step->apply(candidates);
    }
  }
}

}  // namespace reweave::engine
