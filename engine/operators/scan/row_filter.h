#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/expr/evaluate.h"
#include "engine/operators/context.h"
#include "engine/operators/scan/candidates.h"

namespace reweave::engine {

/// What the tests of one scan share.
struct ScanWorkspace {
  ExecutionContext& context;
  /// By position among the columns read.
  std::vector<const PathColumn*> columns;
  /// Scratch space.
  Batch batch;
  std::vector<std::uint32_t> places;
};

/// One step of a scan's filter. It fetches only the columns that it needs, and only for the candidates.
class RowFilter {
 public:
  virtual ~RowFilter() = default;

  /// Comes before each scan.
  virtual void bind() {}

  virtual bool may_pass_page(std::uint32_t /*page*/) const { return true; }

  /// Narrows `candidates`, of which there is at least one.
  void apply(Candidates& candidates) {
    rows_seen_ += candidates.size();
    narrow(candidates);
    rows_passed_ += candidates.size();
  }

  /// The work that it has taken to drop a row. The test with the least should go first.
  double cost_of_a_drop() const { return cost_of_a_row() * (rows_seen_ + 2.0) / (rows_seen_ - rows_passed_ + 1.0); }

 protected:
  std::uint64_t rows_seen() const { return rows_seen_; }

 private:
  virtual void narrow(Candidates& candidates) = 0;

  /// In about nanoseconds.
  virtual double cost_of_a_row() const = 0;

  std::uint64_t rows_seen_ = 0;
  std::uint64_t rows_passed_ = 0;
};

/// The arguments of these outlive the test.
std::unique_ptr<RowFilter> make_conjunct_filter(const Expr& conjunct, ScanWorkspace& workspace);
std::unique_ptr<RowFilter> make_bitmap_filter(const BitmapTest& test, ScanWorkspace& workspace);

}  // namespace reweave::engine
