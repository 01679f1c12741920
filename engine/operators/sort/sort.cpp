#include "engine/operators/sort/sort.h"

#include <algorithm>

#include "engine/operators/input.h"
#include "engine/operators/sort/order_code.h"
#include "engine/operators/sort/sorted_order.h"
#include "engine/operators/sort/spilled_runs.h"
#include "engine/operators/table/row_store.h"

namespace reweave::engine {
namespace {

/// The last row that a limited sort would output if its input ended now. No later row that ties with it is needed.
class Cutoff {
 public:
  Cutoff(const Batch& rows, std::uint32_t row, std::span<const SortKey> keys) : keys_(keys) {
    BatchBuilder copy;
    copy.append(rows, row, 1);
    row_ = copy.take();
    write_codes(row_, &code_);
  }

  Batch rows_before(const Batch& batch) {
    codes_.resize(batch.rows);
    write_codes(batch, codes_.data());
    kept_.clear();
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
      if (codes_[row] > code_) continue;
      if (codes_[row] < code_ || compare_rows(batch, row, row_, 0, keys_) < 0) kept_.push_back(row);
    }
    return kept_.empty() ? Batch() : batch.gather(kept_);
  }

  void pass_to(Input& input) const {
    if (!keys_.empty()) input.skip_rows_after(keys_[0], row_.columns[keys_[0].column].at(0));
  }

 private:
  void write_codes(const Batch& batch, std::uint64_t* codes) const {
    if (!keys_.empty()) write_order_codes(batch.columns[keys_[0].column], keys_[0], codes);
  }

  std::span<const SortKey> keys_;
  Batch row_;
  std::uint64_t code_ = 0;
  std::vector<std::uint64_t> codes_;
  std::vector<std::uint32_t> kept_;
};

class SortRun {
 public:
  SortRun(const PlanNode& node, ExecutionContext& context)
      : keys_(std::get<Sort>(node.operation).keys),
        limit_(std::get<Sort>(node.operation).limit.value_or(UINT64_MAX)),
        workspace_(node, context),
        runs_(workspace_, keys_) {}

  std::optional<Batch> next(Input& input) {
    if (output_rows_ == limit_) {
      input.close();
      return std::nullopt;
    }
    if (output_rows_ == 0) consume(input);
    std::optional<Batch> batch = runs_.empty() ? next_from_memory() : runs_.next();
    if (!batch) return std::nullopt;
    if (batch->rows > limit_ - output_rows_) batch = batch->slice(0, static_cast<std::uint32_t>(limit_ - output_rows_));
    output_rows_ += batch->rows;
    return batch;
  }

 private:
  /// Rows, and the order of as many as the limit leaves.
  struct Sorted {
    Batch rows;
    LargeVector<std::uint32_t> order;
  };

  std::uint64_t bytes() const { return store_.bytes() + store_.rows() * sorting_bytes_per_row; }

  void consume(Input& input) {
    while (std::optional<Batch> batch = input.next()) {
      if (cutoff_) batch = cutoff_->rows_before(*batch);
      if (batch->rows == 0) continue;
      store_.append(std::move(*batch));
      workspace_.hold(bytes());
      const bool is_full = bytes() > workspace_.share();
      if (store_.rows() / 2 >= limit_ || (is_full && store_.rows() - store_.rows() / 4 > limit_)) {
        drop_rows_past_limit();
        if (cutoff_) cutoff_->pass_to(input);
      } else if (is_full) {
        spill();
      }
    }
    if (runs_.empty()) {
      sorted_ = sort_store();
    } else if (store_.rows() > 0) {
      spill();
    }
  }

  Sorted sort_store() {
    Sorted sorted{.rows = store_.take()};
    sorted.order = sorted_order(sorted.rows, keys_, workspace_.context());
    if (sorted.order.size() >= limit_) {
      sorted.order.resize(limit_);
      cutoff_.emplace(sorted.rows, sorted.order.back(), keys_);
    }
    return sorted;
  }

  void drop_rows_past_limit() {
    const auto [rows, order] = sort_store();
    store_.append(rows.gather(order));
  }

  void spill() {
    workspace_.context().probe("sort spills");
    const auto [rows, order] = sort_store();
    runs_.add(rows, order);
  }

  std::optional<Batch> next_from_memory() {
    const Selection left = Selection(sorted_.order).subspan(output_rows_);
    if (left.empty()) return std::nullopt;
    return sorted_.rows.gather(left.first(std::min<std::size_t>(left.size(), workspace_.batch_rows())));
  }

  std::span<const SortKey> keys_;
  std::uint64_t limit_;
  Workspace workspace_;
  RowStore store_;
  std::optional<Cutoff> cutoff_;
  SpilledRuns runs_;
  Sorted sorted_;
  std::uint64_t output_rows_ = 0;
};

}  // namespace

OperatorPtr make_sort(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<UnaryOperator<SortRun>>(node, context);
}

}  // namespace reweave::engine
