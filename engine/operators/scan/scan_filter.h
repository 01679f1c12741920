#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <optional>
#include "engine/operators/scan/range_filter.h"
#include "engine/operators/scan/row_filter.h"

namespace reweave::engine {

/// A scan's predicate and bitmaps, taken apart so that the cheapest way to drop a row comes first: a page's bounds,
/// then ranges of codes, then the other tests in the order that has paid best so far. Conjuncts that can raise an error
/// come last, as written, so that none meets a row which an earlier one would have dropped.
class ScanFilter {
 public:
  /// `cutoff` is one more conjunct. Like the rest, it outlives the filter.
  ScanFilter(const Scan& scan, const std::optional<Expr>& cutoff, const AccessPath& path, ExecutionContext& context);
  ScanFilter(const ScanFilter&) = delete;
  ScanFilter& operator=(const ScanFilter&) = delete;

  /// Comes before each scan, to take up parameters and bitmaps.
  void bind();

  /// False if no row of the page can pass. Otherwise `narrow` may now be given its rows.
  bool enter_page(std::uint32_t page);

  void narrow(Candidates& candidates);

 private:
  void add_conjunct(const Expr& conjunct);
  void narrow_by_ranges(Candidates& candidates);

  ScanWorkspace workspace_;
  /// Each with its verdict on the current page.
  std::vector<std::pair<RangeFilter, PageVerdict>> ranges_;
  std::vector<std::unique_ptr<RowFilter>> steps_;
  std::vector<std::unique_ptr<RowFilter>> fallible_steps_;
};

}  // namespace reweave::engine
