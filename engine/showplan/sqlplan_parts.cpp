#include "engine/showplan/sqlplan_parts.h"

namespace reweave::engine::sqlplan {
namespace {

/// XML parsers limit nesting. Below this depth an expression is given as text alone.
constexpr int max_scalar_depth = 16;

std::string text_of(const Expr& expr, const ColumnNames& names) {
  return to_string(expr, [&](std::uint32_t column) { return names[column]; });
}

void fill_scalar(Element scalar, const Expr& expr, const ColumnNames& names, int depth) {
  if (expr.is_column() || expr.is_parameter()) {
    add_column(scalar.add("Identifier"), text_of(expr, names));
  } else if (expr.is_literal()) {
    scalar.add("Const").set("ConstValue", text_of(expr, names));
  } else {
    Element call = scalar.add("Intrinsic").set("FunctionName", name_of(expr.function()));
    if (depth == max_scalar_depth) return;
    for (const Expr& argument : expr.arguments()) fill_scalar(call.add("ScalarOperator"), argument, names, depth + 1);
  }
}

}  // namespace

void add_column(Element parent, std::string_view name) { parent.add("ColumnReference").set("Column", name); }

void add_scalar(Element parent, const Expr& expr, const ColumnNames& names) {
  fill_scalar(parent.add("ScalarOperator").set("ScalarString", text_of(expr, names)), expr, names, 0);
}

void add_order(Element parent, std::span<const SortKey> keys, const ColumnNames& names) {
  if (keys.empty()) return;
  Element order = parent.add("OrderBy");
  for (const SortKey& key : keys) {
    add_column(order.add("OrderByColumn").set("Ascending", !key.descending), names[key.column]);
  }
}

}  // namespace reweave::engine::sqlplan
