#pragma once

#include <cstdint>
#include <optional>

#include "engine/expr/evaluate.h"
#include "engine/storage/access_path.h"

namespace reweave::engine {

/// How many rows of a page pass a test, as far as the page's bounds can tell.
enum class PageVerdict { none, some, all };

/// A conjunct that compares a column with a value which stays the same during one scan. It judges pages by their
/// bounds, and rows by their codes if the column has them.
class RangeFilter {
 public:
  /// Nothing if `conjunct` has another shape. It, and the `columns` that it reads, outlive the test.
  static std::optional<RangeFilter> of(const Expr& conjunct, std::span<const PathColumn* const> columns);

  /// Comes before each scan.
  void bind(Parameters parameters);

  PageVerdict judge(std::uint32_t page) const;

  bool tests_codes() const { return column_->in_place()->coded() != nullptr; }

  /// Unmarks the rows of `stretch` that fail. Only if it tests codes.
  void unmark_failures(RowRange stretch, std::uint8_t* mask) const;

 private:
  RangeFilter(const PathColumn& column, Function comparison, const Expr& limit)
      : column_(&column), comparison_(comparison), limit_(&limit) {}

  const PathColumn* column_;
  Function comparison_;
  const Expr* limit_;
  Value value_;
  /// The codes that pass.
  std::uint32_t first_code_ = 0;
  std::uint32_t end_code_ = 0;
};

}  // namespace reweave::engine
