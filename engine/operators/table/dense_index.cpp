#include "engine/operators/table/dense_index.h"

#include <algorithm>

namespace reweave::engine {

void IntegerRange::take_in(const Vector& column) {
  IntegerRange range = *this;
  const auto* values = column.values<std::int64_t>();
  const std::uint8_t* nulls = column.nulls();
  for (std::uint32_t row = 0, rows = column.size(); row < rows; ++row) {
    if (nulls != nullptr && nulls[row] != 0) continue;
    range.lowest = std::min(range.lowest, values[row]);
    range.highest = std::max(range.highest, values[row]);
  }
  *this = range;
}

template <typename Visit>
void DenseIndex::for_each_cell(const Vector& column, Visit visit) const {
  const auto cell_of = [values = column.values<std::int64_t>(), origin = origin_, width = width_](std::uint32_t row) {
    return std::min(static_cast<std::uint64_t>(values[row]) - origin, width);
  };
  const std::uint32_t rows = column.size();
  if (const std::uint8_t* nulls = column.nulls()) {
    for (std::uint32_t row = 0; row < rows; ++row) visit(row, nulls[row] != 0 ? width_ + 1 : cell_of(row));
  } else {
    for (std::uint32_t row = 0; row < rows; ++row) visit(row, cell_of(row));
  }
}

DenseIndex::DenseIndex(IntegerRange range, std::uint64_t margin, const Vector& keys)
    : origin_(static_cast<std::uint64_t>(range.lowest) - margin),
      width_(range.span() + 1 + 2 * margin),
      cells_(width_ + 2, no_row) {
  for_each_cell(keys, [this](std::uint32_t row, std::uint64_t cell) { cells_[cell] = row; });
}

bool DenseIndex::covers(IntegerRange range) const {
  const std::uint64_t first = static_cast<std::uint64_t>(range.lowest) - origin_;
  return range.empty() || (first < width_ && range.span() < width_ - first);
}

void DenseIndex::find(const Vector& column, std::uint32_t* ids) const {
  for_each_cell(column,
                [ids, cells = cells_.data()](std::uint32_t row, std::uint64_t cell) { ids[row] = cells[cell]; });
}

void DenseIndex::insert(const Vector& column, std::uint32_t next_id, std::uint32_t* ids,
                        std::vector<std::uint32_t>& new_rows) {
  for_each_cell(column, [&, cells = cells_.data()](std::uint32_t row, std::uint64_t cell) {
    if (cells[cell] == no_row) {
      cells[cell] = next_id++;
      new_rows.push_back(row);
    }
    ids[row] = cells[cell];
  });
}

}  // namespace reweave::engine
