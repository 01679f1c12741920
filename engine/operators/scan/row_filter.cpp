#include "engine/operators/scan/row_filter.h"

#include <algorithm>

#include "engine/expr/node.h"
#include "engine/expr/scalar/pattern.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/operators/bitmap.h"
#include "engine/storage/columns/coded_column.h"

namespace reweave::engine {
namespace {

double estimated_cost(const Expr& expr) {
  if (!expr.is_call()) return expr.is_column() ? (element_size(expr.type()) == 8 ? 0.5 : 1.5) : 0;
  const bool has_kernel = expr.function() < Function::like || expr.is_call(Function::logical_and) ||
                          expr.is_call(Function::logical_or) || expr.is_call(Function::logical_not);
  double cost = has_kernel ? 0.5 : 15;
  for (const Expr& argument : expr.arguments()) cost += estimated_cost(argument);
  return cost;
}

const CodedColumn* codes_of(const PathColumn& column) {
  return column.in_place() != nullptr ? column.in_place()->coded() : nullptr;
}

/// Narrows to the candidates for which `passes(row)`, where rows count from the start of the stretch.
template <typename Passes>
void keep_passing(Candidates& candidates, Passes passes) {
  const std::uint32_t count = candidates.size();
  MaskBuffer buffer(count);
  std::uint8_t* mask = buffer.data();
  if (candidates.is_whole()) {
#pragma GCC unroll 4
    for (std::uint32_t row = 0; row < count; ++row) mask[row] = passes(row);
  } else {
    std::transform(candidates.rows().begin(), candidates.rows().end(), mask, passes);
  }
  candidates.keep_marked(mask);
}

/// Evaluates a conjunct. Once it has seen as many rows as its columns have codes, it works out the answer for each code
/// and from then on looks rows up. It can do so for any conjunct of one coded column, and for a comparison of two.
class ConjunctFilter final : public RowFilter {
 public:
  ConjunctFilter(const Expr& conjunct, ScanWorkspace& workspace)
      : conjunct_(conjunct), workspace_(workspace), reads_(columns_read(conjunct)), cost_(estimated_cost(conjunct)) {
    if (conjunct.may_fail() || conjunct.reads_parameters()) return;
    if (reads_.size() == 1) {
      left_ = codes_of(*workspace.columns[reads_[0]]);
    } else if (orders_two_columns()) {
      right_ = codes_of(*workspace.columns[conjunct.arguments()[1].column_index()]);
      if (right_ != nullptr) left_ = codes_of(*workspace.columns[conjunct.arguments()[0].column_index()]);
    }
  }

 private:
  bool orders_two_columns() const {
    return conjunct_.is_call() && conjunct_.function() >= Function::less &&
           conjunct_.function() <= Function::greater_equal && conjunct_.collation() == Collation::binary &&
           conjunct_.arguments()[0].is_column() && conjunct_.arguments()[1].is_column();
  }

  bool has_table() const { return !passing_codes_.empty() || !thresholds_.empty(); }

  double cost_of_a_row() const override { return has_table() ? 0.5 : cost_; }

  void narrow(Candidates& candidates) override {
    constexpr std::uint32_t most_codes = 1U << 20;
    if (left_ != nullptr && !has_table() && left_->code_count() <= std::min<std::uint64_t>(rows_seen(), most_codes)) {
      workspace_.context.probe("scan tests each code once");
      right_ != nullptr ? tabulate_thresholds() : tabulate_passing_codes();
    }
    if (!has_table()) {
      evaluate_rows(candidates);
    } else if (right_ == nullptr) {
      look_up_codes(candidates);
    } else {
      compare_codes(candidates);
    }
  }

  void evaluate_rows(Candidates& candidates) {
    Batch& batch = workspace_.batch;
    batch.rows = candidates.size();
    for (const ColumnIndex read : reads_) batch.columns[read] = candidates.fetch(*workspace_.columns[read]);
    select_rows(conjunct_, batch, workspace_.context.parameters(), workspace_.places);
    candidates.keep(workspace_.places);
  }

  void tabulate_passing_codes() {
    Batch& batch = workspace_.batch;
    batch.rows = left_->code_count();
    batch.columns[reads_[0]] = left_->all_values();
    select_rows(conjunct_, batch, {}, workspace_.places);
    passing_codes_.resize(batch.rows);
    for (const std::uint32_t code : workspace_.places) passing_codes_[code] = 1;
  }

  void look_up_codes(Candidates& candidates) const {
    left_->with_codes(candidates.stretch().first, [&](auto codes) {
      keep_passing(candidates,
                   [codes, passing = passing_codes_.data()](std::uint32_t row) { return passing[codes[row]]; });
    });
  }

  void tabulate_thresholds() {
    const auto passes = [&](int order) { return order_satisfies(conjunct_.function(), order); };
    thresholds_.resize(left_->code_count());
    for (std::uint32_t code = left_->first_value_code(); code < left_->code_count(); ++code) {
      const std::uint32_t cut = right_->first_code_from(left_->value_of(code), passes(-1) != passes(0));
      thresholds_[code] = passes(-1) ? RowRange{cut, right_->code_count()} : RowRange{right_->first_value_code(), cut};
    }
  }

  void compare_codes(Candidates& candidates) const {
    left_->with_codes(candidates.stretch().first, [&](auto left) {
      right_->with_codes(candidates.stretch().first, [&](auto right) {
        keep_passing(candidates, [left, right, thresholds = thresholds_.data()](std::uint32_t row) {
          const RowRange passing = thresholds[left[row]];
          return right[row] - passing.first < passing.size();
        });
      });
    });
  }

  const Expr& conjunct_;
  ScanWorkspace& workspace_;
  std::vector<ColumnIndex> reads_;
  double cost_;
  /// Set if a table could serve.
  const CodedColumn* left_ = nullptr;
  const CodedColumn* right_ = nullptr;
  /// By the left column's code: whether it passes, or else which codes of the right column it passes with.
  std::vector<std::uint8_t> passing_codes_;
  std::vector<RowRange> thresholds_;
};

/// [NOT] LIKE with a literal pattern, which searches packed text where it lies.
class PackedPatternFilter final : public RowFilter {
 public:
  /// Null if `conjunct` has another shape.
  static std::unique_ptr<RowFilter> of(const Expr& conjunct, const ScanWorkspace& workspace) {
    const bool negated = conjunct.is_call(Function::logical_not);
    const Expr& match = negated ? conjunct.arguments()[0] : conjunct;
    if (!match.node().pattern || !match.arguments()[1].is_column()) return nullptr;
    const Column* column = workspace.columns[match.arguments()[1].column_index()]->in_place();
    if (column == nullptr || !column->packed()) return nullptr;
    return std::make_unique<PackedPatternFilter>(*match.node().pattern, *column->packed(), negated);
  }

  PackedPatternFilter(const Pattern& pattern, PackedTexts texts, bool negated)
      : pattern_(pattern), texts_(texts), negated_(negated) {}

 private:
  double cost_of_a_row() const override { return 8; }

  void narrow(Candidates& candidates) override {
    const RowRange stretch = candidates.stretch();
    const std::uint32_t* starts = texts_.starts + stretch.first;
    const bool is_dense = candidates.size() > stretch.size() / 3;
    MaskBuffer matches(is_dense ? stretch.size() : 0);
    if (is_dense) pattern_.mark_matches(texts_.bytes, {starts, stretch.size() + std::size_t{1}}, matches.data());
    keep_passing(candidates, [&, marks = matches.data()](std::uint32_t row) {
      if (texts_.nulls != nullptr && texts_.nulls[stretch.first + row] != 0) return false;
      return negated_ != (is_dense ? marks[row] != 0
                                   : pattern_.matches({texts_.bytes + starts[row], starts[row + 1] - starts[row]}));
    });
  }

  const Pattern& pattern_;
  PackedTexts texts_;
  bool negated_;
};

class BitmapFilter final : public RowFilter {
 public:
  BitmapFilter(const BitmapTest& test, ScanWorkspace& workspace) : test_(test), workspace_(workspace) {}

  void bind() override { bitmap_ = workspace_.context.bitmap_of(test_.join); }

  bool may_pass_page(std::uint32_t page) const override {
    if (!bitmap_) return true;
    for (std::size_t key = 0; key < test_.columns.size(); ++key) {
      const PathColumn& column = *workspace_.columns[test_.columns[key]];
      if (column.in_place() == nullptr || column.in_place()->type() != Type::integer) continue;
      const Bounds& bounds = column.bounds_of_page(page);
      if (!bounds.min.is_null() && !bitmap_->may_pass(key, bounds.min.integer(), bounds.max.integer())) return false;
    }
    return !bitmap_->passes_nothing();
  }

 private:
  double cost_of_a_row() const override { return 1.5 * static_cast<double>(test_.columns.size()); }

  void narrow(Candidates& candidates) override {
    if (!bitmap_ || bitmap_->passes_everything() || is_resting()) return;
    keys_.clear();
    for (const ColumnIndex read : test_.columns) keys_.push_back(candidates.fetch(*workspace_.columns[read]));
    std::vector<std::uint32_t>& places = workspace_.places;
    places.resize(candidates.size());
    places.resize(bitmap_->narrow(keys_, places.data()));
    // The join drops the same rows, so a test that drops few is only a cost. It tries again now and then.
    const bool dropped_few = places.size() * 8 > std::size_t{candidates.size()} * 7;
    futile_tries_ = dropped_few ? futile_tries_ + 1 : 0;
    candidates.keep(places);
  }

  bool is_resting() {
    constexpr std::uint32_t patience = 8;
    constexpr std::uint32_t rest = 16;
    return futile_tries_ >= patience && ++stretches_rested_ % rest != 0;
  }

  const BitmapTest& test_;
  ScanWorkspace& workspace_;
  std::shared_ptr<const Bitmap> bitmap_;
  std::vector<Vector> keys_;
  std::uint32_t futile_tries_ = 0;
  std::uint32_t stretches_rested_ = 0;
};

}  // namespace

std::unique_ptr<RowFilter> make_conjunct_filter(const Expr& conjunct, ScanWorkspace& workspace) {
  if (auto test = PackedPatternFilter::of(conjunct, workspace)) return test;
  return std::make_unique<ConjunctFilter>(conjunct, workspace);
}

std::unique_ptr<RowFilter> make_bitmap_filter(const BitmapTest& test, ScanWorkspace& workspace) {
  return std::make_unique<BitmapFilter>(test, workspace);
}

}  // namespace reweave::engine
