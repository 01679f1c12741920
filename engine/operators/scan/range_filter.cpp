#include "engine/operators/scan/range_filter.h"

#include <algorithm>

#include "engine/data/simd.h"
#include "engine/expr/scalar/scalar.h"
#include "engine/storage/columns/coded_column.h"

namespace reweave::engine {

std::optional<RangeFilter> RangeFilter::of(const Expr& conjunct, std::span<const PathColumn* const> columns) {
  if (!conjunct.is_call() || conjunct.may_fail()) return std::nullopt;
  const Function function = conjunct.function();
  if (function != Function::equal && (function < Function::less || function > Function::greater_equal)) {
    return std::nullopt;
  }
  const bool is_mirrored = !conjunct.arguments()[0].is_column();
  const Expr& subject = conjunct.arguments()[is_mirrored ? 1 : 0];
  const Expr& limit = conjunct.arguments()[is_mirrored ? 0 : 1];
  if (!subject.is_column() || limit.reads_columns()) return std::nullopt;
  const PathColumn& column = *columns[subject.column_index()];
  if (column.in_place() == nullptr || !column.in_place()->orders_in_binary(conjunct.collation())) return std::nullopt;
  return RangeFilter(column, is_mirrored ? mirrored(function) : function, limit);
}

void RangeFilter::bind(Parameters parameters) {
  value_ = evaluate_scalar(*limit_, parameters);
  first_code_ = end_code_ = 0;
  if (!tests_codes() || value_.is_null()) return;
  const CodedColumn& coded = *column_->in_place()->coded();
  const auto passes = [&](int order) { return order_satisfies(comparison_, order); };
  first_code_ = passes(-1) ? coded.first_value_code() : coded.first_code_from(value_.datum(), !passes(0));
  end_code_ = passes(1) ? coded.code_count() : coded.first_code_from(value_.datum(), passes(0));
}

PageVerdict RangeFilter::judge(std::uint32_t page) const {
  const Bounds& bounds = column_->bounds_of_page(page);
  if (value_.is_null() || bounds.min.is_null()) return PageVerdict::none;
  const int least = compare(bounds.min, value_.datum());
  const int most = compare(bounds.max, value_.datum());
  const bool least_passes = order_satisfies(comparison_, least);
  const bool most_passes = order_satisfies(comparison_, most);
  if (least_passes && most_passes && !bounds.has_null) return PageVerdict::all;
  return least_passes || most_passes || (least < 0 && most > 0) ? PageVerdict::some : PageVerdict::none;
}

void RangeFilter::unmark_failures(RowRange stretch, std::uint8_t* mask) const {
  const std::uint32_t rows = stretch.size();
  if (first_code_ >= end_code_) {
    std::fill_n(mask, rows, 0);
    return;
  }
  column_->in_place()->coded()->with_codes(stretch.first, [&](auto codes) {
    // In the codes' own width, one wrapping subtraction and one comparison test both ends.
    using Code = std::decay_t<decltype(codes[0])>;
    vectorised([=, first = static_cast<Code>(first_code_), span = static_cast<Code>(end_code_ - 1 - first_code_)] {
      for (std::size_t row = 0; row < rows; ++row) mask[row] &= static_cast<Code>(codes[row] - first) <= span;
    });
  });
}

}  // namespace reweave::engine
