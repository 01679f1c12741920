#include "engine/operators/join/join_output.h"

#include "engine/data/vector_writer.h"
#include "engine/expr/evaluate.h"

namespace reweave::engine {

namespace {

Vector column_of(const Half& half, std::size_t column) {
  const Vector& source = half.batch.columns[column];
  if (!half.rows) return source;
  return half.has_gaps ? source.gather_or_null(*half.rows) : source.gather(*half.rows);
}

Vector mark_column(std::span<const Mark> marks) {
  VectorWriter writer(Type::integer, static_cast<std::uint32_t>(marks.size()));
  for (std::size_t row = 0; row < marks.size(); ++row) {
    writer.values<std::int64_t>()[row] = marks[row] == Mark::matched ? 1 : 0;
    if (marks[row] == Mark::unknown) writer.nulls()[row] = 1;
  }
  return std::move(writer).finish();
}

std::vector<std::uint32_t> rows_marked(std::span<const Mark> marks, Mark wanted) {
  std::vector<std::uint32_t> rows(marks.size());
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < marks.size(); ++row) {
    rows[count] = row;
    count += marks[row] == wanted;
  }
  rows.resize(count);
  return rows;
}

}  // namespace

Verdict verdict_of(JoinKind kind, Side side) {
  using enum JoinKind;
  const auto is = [&](JoinKind if_left, JoinKind if_right) {
    return kind == (side == Side::left ? if_left : if_right);
  };
  if (kind == full_outer || is(left_outer, right_outer)) return Verdict::padded_if_unmatched;
  if (is(left_semi, right_semi)) return Verdict::itself_if_matched;
  if (is(left_anti, right_anti)) return Verdict::itself_if_unmatched;
  if (is(left_exists, right_exists) || is(left_in, right_in)) return Verdict::itself_and_mark;
  return Verdict::nothing;
}

bool outputs_unmatched(JoinKind kind, Side side) {
  const Verdict verdict = verdict_of(kind, side);
  return verdict != Verdict::nothing && verdict != Verdict::itself_if_matched;
}

std::vector<Key> keys_of(const Join& join, Side side) {
  std::vector<Key> keys;
  keys.reserve(join.keys.size());
  for (const JoinKey& key : join.keys) {
    keys.push_back({.column = side == Side::left ? key.left : key.right, .collation = key.collation});
  }
  return keys;
}

void forget_null_keys(const Join& join, Side side, const Batch& batch, std::span<std::uint32_t> groups) {
  for (const JoinKey& key : join.keys) {
    const std::uint8_t* nulls = batch.columns[side == Side::left ? key.left : key.right].nulls();
    if (nulls == nullptr || key.nulls_match) continue;
    for (std::size_t row = 0; row < groups.size(); ++row) groups[row] = nulls[row] != 0 ? no_row : groups[row];
  }
}

JoinOutput::JoinOutput(const Join& join, const PlanNode& node, ExecutionContext& context)
    : join_(join), node_(node), context_(context), left_width_(node.inputs[0].columns.size()) {
  if (join.residual) residual_columns_ = columns_read(*join.residual);
}

Vector JoinOutput::pair_column(const Half& left, const Half& right, ColumnIndex column) const {
  return column < left_width_ ? column_of(left, column) : column_of(right, column - left_width_);
}

Batch JoinOutput::residual_input(const Half& left, const Half& right) const {
  Batch input{.rows = left.size()};
  if (!residual_columns_.empty()) input.columns.resize(residual_columns_.back() + 1);
  for (const ColumnIndex column : residual_columns_) input.columns[column] = pair_column(left, right, column);
  return input;
}

void JoinOutput::test_residual(const Half& left, const Half& right, std::vector<std::uint32_t>& passed) const {
  select_rows(*join_.residual, residual_input(left, right), context_.parameters(), passed);
}

Batch JoinOutput::pairs(const Half& left, const Half& right) const {
  Batch output{.rows = left.size()};
  output.columns.reserve(join_.outputs.size());
  for (const ColumnIndex column : join_.outputs) output.columns.push_back(pair_column(left, right, column));
  return output;
}

std::optional<Batch> JoinOutput::verdicts(Side side, const Batch& rows, std::span<const Mark> marks) const {
  const Verdict verdict = verdict_of(join_.kind, side);
  if (verdict == Verdict::nothing) return std::nullopt;
  Half half{.batch = rows};
  std::vector<std::uint32_t> chosen;
  if (verdict != Verdict::itself_and_mark) {
    chosen = rows_marked(marks, verdict == Verdict::itself_if_matched ? Mark::matched : Mark::unmatched);
    if (chosen.size() < rows.rows) half.rows = chosen;
  }
  if (half.size() == 0) return std::nullopt;

  const std::size_t first = verdict == Verdict::padded_if_unmatched && side == Side::right ? left_width_ : 0;
  Batch output{.rows = half.size()};
  output.columns.reserve(join_.outputs.size());
  for (std::size_t i = 0; i < join_.outputs.size(); ++i) {
    const ColumnIndex column = join_.outputs[i];
    if (column >= first && column - first < rows.columns.size()) {
      output.columns.push_back(column_of(half, column - first));
    } else if (verdict == Verdict::itself_and_mark) {
      output.columns.push_back(mark_column(marks));
    } else {
      output.columns.push_back(Vector::repeat(node_.columns[i].type, Datum{}, output.rows));
    }
  }
  return output;
}

}  // namespace reweave::engine
