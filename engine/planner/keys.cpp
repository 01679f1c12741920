#include "engine/planner/keys.h"

#include <algorithm>

#include "engine/plan/overloaded.h"

namespace reweave::engine::logical {
namespace {

bool is_table_unique_on(const TableRows& rows, const ColumnSet& columns) {
  const TableSchema& schema = rows.table->schema();
  const auto is_given = [&](const SortKey& key) {
    return std::ranges::any_of(rows.columns, [&](const TableColumn& each) {
      return each.position == key.column && columns.contains(each.id);
    });
  };
  const auto is_given_and_never_null = [&](const SortKey& key) {
    return is_given(key) && schema.columns[key.column].not_null;
  };
  if (!schema.storage_order.empty() && std::ranges::all_of(schema.storage_order, is_given)) return true;
  return std::ranges::any_of(schema.indexes, [&](const IndexSchema& index) {
    return index.unique && std::ranges::all_of(index.keys, is_given_and_never_null);
  });
}

/// Whether `kept` is unique on `columns`, and each of its rows meets at most one of `other`.
bool stays_unique(const Join& join, const Node& kept, const Node& other, const ColumnSet& columns) {
  if (!is_unique_on(kept, columns)) return false;
  const ColumnSet kept_columns = outputs_of(kept);
  const ColumnSet other_columns = outputs_of(other);
  ColumnSet fixed;
  for (const Expr& conjunct : conjuncts_of(join.condition)) {
    const auto equality = as_equality(conjunct, kept_columns, other_columns);
    if (equality && equality->equates_columns()) fixed.add(equality->right);
  }
  return is_unique_on(other, fixed);
}

bool is_join_unique_on(const Join& join, const Node& left, const Node& right, const ColumnSet& columns) {
  if (is_subquery_join(join.kind)) return is_unique_on(left, columns);
  if (join.kind == JoinKind::left) return stays_unique(join, left, right, columns);
  return join.kind == JoinKind::inner &&
         (stays_unique(join, left, right, columns) || stays_unique(join, right, left, columns));
}

/// One pass towards `columns_fixed_by`.
void add_fixed_columns(const Node& node, ColumnSet& fixed) {
  if (const auto* rows = as<TableRows>(node); rows && is_table_unique_on(*rows, fixed)) fixed.add(outputs_of(node));
  const auto* join = as<Join>(node);
  if (join ? join->kind == JoinKind::full : !as<Filter>(node) && !as<Project>(node)) return;
  if (join && join->kind == JoinKind::inner) {
    for (const Expr& conjunct : conjuncts_of(join->condition)) {
      if (as_column_equality(conjunct) && fixed.overlaps(ColumnSet(conjunct))) fixed.add(conjunct);
    }
    add_fixed_columns(node.inputs[1], fixed);
  }
  add_fixed_columns(node.inputs[0], fixed);
}

std::optional<Equality> as_any_equality(const Expr& conjunct) {
  if (!conjunct.is_call(Function::equal) && !conjunct.is_call(Function::is)) return std::nullopt;
  Equality equality{conjunct.arguments()[0], conjunct.arguments()[1], conjunct.collation(),
                    conjunct.is_call(Function::is)};
  const auto is_number = [](const Expr& side) { return side.type() == Type::integer || side.type() == Type::real; };
  if (is_number(equality.left) || is_number(equality.right)) equality.collation = Collation::binary;
  return equality;
}

}  // namespace

bool is_unique_on(const Node& node, const ColumnSet& columns) {
  return match(
      node.operation, [&](const TableRows& rows) { return is_table_unique_on(rows, columns); },
      [](const Values& values) { return values.rows.size() <= 1; },
      [&](const Join& join) { return is_join_unique_on(join, node.inputs[0], node.inputs[1], columns); },
      [&](const Aggregate& aggregate) {
        return std::ranges::all_of(aggregate.keys, [&](const Key& key) { return columns.contains(key.column); });
      },
      [&](const Limit& limit) { return (limit.count && *limit.count <= 1) || is_unique_on(node.inputs[0], columns); },
      [](const UnionAll&) { return false; }, [&](const auto&) { return is_unique_on(node.inputs[0], columns); });
}

ColumnSet columns_fixed_by(const Node& node, ColumnSet columns) {
  for (ColumnSet before; !before.covers(columns);) {
    before = columns;
    add_fixed_columns(node, columns);
  }
  return columns;
}

bool Equality::equates_columns() const {
  return left.is_column() && right.is_column() && left.type() == right.type() && collation == Collation::binary &&
         !nulls_match;
}

std::optional<Equality> as_equality(const Expr& conjunct, const ColumnSet& left_columns,
                                    const ColumnSet& right_columns) {
  std::optional<Equality> equality = as_any_equality(conjunct);
  if (!equality) return std::nullopt;
  ColumnSet first(equality->left);
  ColumnSet second(equality->right);
  if (first.overlaps(right_columns)) {
    std::swap(equality->left, equality->right);
    std::swap(first, second);
  }
  if (first.overlaps(right_columns) || !second.overlaps(right_columns) || second.overlaps(left_columns)) {
    return std::nullopt;
  }
  return equality;
}

std::optional<Equality> as_column_equality(const Expr& conjunct) {
  std::optional<Equality> equality = as_any_equality(conjunct);
  if (!equality || !equality->equates_columns() || equality->left == equality->right) return std::nullopt;
  return equality;
}

}  // namespace reweave::engine::logical
