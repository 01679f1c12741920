#include "engine/operators/scan/scan.h"

#include <algorithm>
#include <numeric>

#include <utility>
#include "engine/data/error.h"
#include "engine/operators/scan/scan_filter.h"
#include "engine/operators/scan/seek.h"

namespace reweave::engine {
namespace {

/// Passes the values of `column` that `key` does not sort after `last`.
Expr up_to(const Expr& column, bool has_nulls, const SortKey& key, const Value& last) {
  const Expr is_null = Expr::call(Function::is_null, {column});
  if (last.is_null()) return key.nulls_first ? is_null : Expr::integer(1);
  const Function comparison = key.descending ? Function::greater_equal : Function::less_equal;
  const Expr within = Expr::call(comparison, {column, Expr::literal(last)}, key.collation);
  return has_nulls && key.nulls_first ? Expr::call(Function::logical_or, {within, is_null}) : within;
}

/// Tests rows where they are stored, and decodes the output columns only for those that pass. It collects those over
/// the pages of a grant, so that a selective scan still yields full batches.
class ScanOperator final : public Operator {
 public:
  ScanOperator(const PlanNode& node, ExecutionContext& context)
      : node_(node),
        scan_(std::get<Scan>(node.operation)),
        context_(context),
        path_(scan_.table->path(scan_.path_key())),
        page_rows_(scan_.table->page_rows()),
        batch_rows_(context.settings().batch_rows) {
    make_filter();
  }

  void open() override {
    if (std::exchange(cutoff_, std::nullopt)) make_filter();
    next_cutoff_.reset();
    wanted_ = find_wanted_rows();
    unread_ = scan_.parallel ? RowRange{} : wanted_;
    page_end_ = 0;
    passed_.clear();
    has_candidates_ = false;
    if (filter_ && !wanted_.empty()) filter_->bind();
  }

  std::optional<Batch> next() override {
    while (true) {
      if (has_candidates_) {
        const bool stands_alone = candidates_.size() > batch_rows_ / 2 || unread_.empty() || node_.columns.empty();
        if (!passed_.empty() && passed_.size() + candidates_.size() > batch_rows_) return take_passed();
        has_candidates_ = false;
        if (passed_.empty() && stands_alone) return take_candidates();
        collect_candidates();
      }
      if (unread_.empty() && !passed_.empty()) return take_passed();
      if (unread_.empty() && !take_grant()) return std::nullopt;
      test_next_stretch();
    }
  }

  void skip_rows_after(const SortKey& key, const Datum& last) override { next_cutoff_.emplace(key, Value(last)); }

  void close() override {}

 private:
  void make_filter() {
    filter_.reset();
    if (scan_.predicate || !scan_.bitmaps.empty() || cutoff_) filter_.emplace(scan_, cutoff_, path_, context_);
  }

  /// Between pages, since a filter holds its verdicts on the current one.
  void adopt_next_cutoff() {
    const auto& [key, last] = *next_cutoff_;
    const Expr column = Expr::column(key.column, node_.columns[key.column].type);
    context_.probe("scan takes a sort's cutoff");
    cutoff_ = up_to(column, path_.column(scan_.reads[key.column]).may_hold_null(), key, last);
    next_cutoff_.reset();
    make_filter();
    filter_->bind();
  }

  RowRange find_wanted_rows() const {
    RowRange rows{0, scan_.table->rows()};
    if (scan_.partition) {
      const Value number = evaluate_scalar(*scan_.partition, context_.parameters());
      rows = number.datum().kind() == Datum::Kind::integer ? path_.partition(number.datum().integer()) : RowRange{};
    }
    if (!scan_.seek) return rows;
    return find_range(*scan_.seek, scan_.table->schema().keys_of(scan_.index), path_, rows, context_.parameters());
  }

  /// Where `page` starts, kept within the wanted rows.
  std::uint32_t start_of(std::uint32_t page) const {
    return static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(std::uint64_t{page} * page_rows_, wanted_.first, wanted_.end));
  }

  bool take_grant() {
    if (!scan_.parallel || wanted_.empty()) return false;
    const PageRange all{wanted_.first / page_rows_, (wanted_.end - 1) / page_rows_ + 1};
    const std::optional<PageRange> grant = context_.next_grant(node_.id, all);
    if (!grant) return false;
    unread_ = {start_of(grant->first), start_of(grant->end)};
    ensure(unread_.first >= page_end_, "a worker's grants ascend");
    return true;
  }

  /// Finds the candidates in up to a batch of rows from one page, or skips that page.
  void test_next_stretch() {
    if (unread_.first >= page_end_) {
      const std::uint32_t page = unread_.first / page_rows_;
      page_end_ = start_of(page + 1);
      if (next_cutoff_) adopt_next_cutoff();
      if (filter_ && !filter_->enter_page(page)) {
        context_.probe("scan skips a page");
        context_.charge(1);
        unread_.first = page_end_;
        return;
      }
      context_.read_pages(node_.id, {page, page + 1});
    }
    const std::uint32_t rows = std::min(batch_rows_, page_end_ - unread_.first);
    candidates_.reset({unread_.first, unread_.first + rows});
    unread_.first += rows;
    if (filter_) filter_->narrow(candidates_);
    // The rows that pass are counted when their batch does.
    if (candidates_.size() < rows) context_.charge(rows - candidates_.size());
    has_candidates_ = candidates_.size() > 0;
  }

  void collect_candidates() {
    const std::uint32_t first = candidates_.stretch().first;
    const auto start = static_cast<std::ptrdiff_t>(passed_.size());
    if (candidates_.is_whole()) {
      passed_.resize(passed_.size() + candidates_.size());
      std::iota(passed_.begin() + start, passed_.end(), first);
    } else {
      passed_.append_range(candidates_.rows());
      std::for_each(passed_.begin() + start, passed_.end(), [first](std::uint32_t& row) { row += first; });
    }
  }

  Batch take_candidates() const {
    return fetch([&](const PathColumn& column) { return candidates_.fetch(column); }, candidates_.size());
  }

  Batch take_passed() {
    Batch batch = fetch([&](const PathColumn& column) { return column.gather(0, passed_); },
                        static_cast<std::uint32_t>(passed_.size()));
    passed_.clear();
    return batch;
  }

  template <typename FetchColumn>
  Batch fetch(FetchColumn fetch_column, std::uint32_t rows) const {
    Batch batch{.rows = rows};
    batch.columns.reserve(node_.columns.size());
    for (std::size_t i = 0; i < node_.columns.size(); ++i) {
      batch.columns.push_back(fetch_column(path_.column(scan_.reads[i])));
    }
    return batch;
  }

  const PlanNode& node_;
  const Scan& scan_;
  ExecutionContext& context_;
  const AccessPath& path_;
  std::uint32_t page_rows_;
  std::uint32_t batch_rows_;
  /// A further conjunct, from a limited sort above.
  std::optional<Expr> cutoff_;
  std::optional<std::pair<SortKey, Value>> next_cutoff_;
  std::optional<ScanFilter> filter_;

  /// What the partition and the seek leave, for all workers together.
  RowRange wanted_;
  /// What is left of this worker's grant.
  RowRange unread_;
  std::uint32_t page_end_ = 0;
  Candidates candidates_;
  bool has_candidates_ = false;
  /// Positions that passed in earlier stretches, and are yet to be output.
  std::vector<std::uint32_t> passed_;
};

}  // namespace

OperatorPtr make_scan(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<ScanOperator>(node, context);
}

}  // namespace reweave::engine
