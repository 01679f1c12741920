#include "engine/sql/bind/clauses/values.h"

#include "engine/sql/bind/scalar/expression.h"

namespace reweave::engine::binder {
namespace {

std::vector<Output> numbered_columns(const Row& first, const Row& last) {
  std::vector<Output> columns;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::string name = "column" + std::to_string(i + 1);
    columns.push_back({name, name, first[i], last[i].traits});
  }
  return columns;
}

/// For rows that need no subquery.
Relation listed_rows(std::span<const Row> rows, Context& context) {
  Relation relation{.columns = numbered_columns(rows.front(), rows.back())};
  logical::Values values{.rows = std::vector<std::vector<Expr>>(rows.size())};
  for (std::size_t i = 0; i < relation.columns.size(); ++i) {
    std::vector<Expr> cells;
    for (const Row& row : rows) cells.push_back(row[i].value);
    const Type type = common_type(cells);
    for (std::size_t row = 0; row < rows.size(); ++row) values.rows[row].push_back(convert(cells[row], type));
    Output& output = relation.columns[i];
    values.columns.push_back(context.new_column(type, output.name));
    output.operand.value = context.read(values.columns.back());
    output.operand.traits.conforms = output.last_traits.conforms = false;
  }
  relation.node.operation = std::move(values);
  return relation;
}

}  // namespace

logical::Node single_row() { return {logical::Values{.rows = std::vector<std::vector<Expr>>(1)}}; }

Relation bind_values(const syntax::Values& values, const Surroundings& around, std::size_t offset) {
  Context& context = *around.context;
  context.count_source(offset);
  if (values.rows.front().size() > max_result_columns) refuse_size(offset, max_result_columns, "result columns");
  Block block(around);
  std::vector<Relation> parts;
  std::vector<Row> plain_rows;
  const auto flush = [&] {
    if (!plain_rows.empty()) parts.push_back(listed_rows(plain_rows, context));
    plain_rows.clear();
  };
  for (const std::vector<syntax::Expression>& written : values.rows) {
    Steps subqueries;
    const InClause clause(block, {"VALUES", &subqueries});
    Row row = bind_scalars(written, block);
    if (subqueries.size() == 0) {
      plain_rows.push_back(std::move(row));
    } else {
      flush();
      parts.push_back({single_row(), numbered_columns(row, row)});
      subqueries.apply_to(parts.back().node);
    }
  }
  flush();
  return union_all(std::move(parts), context);
}

}  // namespace reweave::engine::binder
