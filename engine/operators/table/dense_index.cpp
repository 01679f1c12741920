#include "engine/operators/table/dense_index.h"

#include <algorithm>

#include "engine/data/simd.h"

namespace reweave::engine {
namespace {

using Axis = DenseIndex::Axis;

/// Turns each row's cell among the earlier axes into that among those and `axis`.
void add_axis(const Vector& column, Axis axis, std::uint32_t* cells) {
  vectorised([=, values = column.values<std::int64_t>(), nulls = column.nulls(), rows = std::size_t{column.size()}] {
    const auto positions = static_cast<std::uint32_t>(axis.positions());
    const auto position_of = [&](std::size_t row) {
      return static_cast<std::uint32_t>(std::min(static_cast<std::uint64_t>(values[row]) - axis.origin, axis.width));
    };
    if (nulls == nullptr) {
      for (std::size_t row = 0; row < rows; ++row) cells[row] = cells[row] * positions + position_of(row);
    } else {
      for (std::size_t row = 0; row < rows; ++row)
        cells[row] = cells[row] * positions + (nulls[row] != 0 ? positions - 1 : position_of(row));
    }
  });
}

}  // namespace

void IntegerRange::take_in(const Vector& column) {
  *this = vectorised([start = *this, values = column.values<std::int64_t>(), nulls = column.nulls(),
                      rows = std::size_t{column.size()}] {
    std::int64_t least = start.lowest;
    std::int64_t greatest = start.highest;
    const auto take = [&](std::int64_t value) {
      least = value < least ? value : least;
      greatest = value > greatest ? value : greatest;
    };
    if (nulls == nullptr) {
      for (std::size_t row = 0; row < rows; ++row) take(values[row]);
    } else {
      for (std::size_t row = 0; row < rows; ++row) {
        if (nulls[row] == 0) take(values[row]);
      }
    }
    return IntegerRange{.lowest = least, .highest = greatest};
  });
}

bool Axis::covers(IntegerRange range) const {
  const std::uint64_t first = static_cast<std::uint64_t>(range.lowest) - origin;
  return range.empty() || (first < width && range.span() < width - first);
}

std::optional<std::vector<Axis>> DenseIndex::fit(std::span<const IntegerRange> ranges, std::span<const Axis> earlier,
                                                 std::uint64_t most_cells) {
  most_cells = std::min<std::uint64_t>(most_cells, INT32_MAX);
  if (std::any_of(ranges.begin(), ranges.end(), [&](IntegerRange range) { return range.span() >= most_cells; }))
    return std::nullopt;
  for (const std::uint64_t spans_per_margin : {2, 8}) {
    std::vector<Axis> axes;
    std::uint64_t cells = 1;
    for (std::size_t i = 0; i < ranges.size() && cells <= most_cells; ++i) {
      const std::uint64_t margin = earlier.empty() ? 0 : ranges[i].span() / spans_per_margin;
      const Axis widened{.origin = static_cast<std::uint64_t>(ranges[i].lowest) - margin,
                         .width = ranges[i].span() + 1 + 2 * margin};
      axes.push_back(!earlier.empty() && earlier[i].covers(ranges[i]) ? earlier[i] : widened);
      cells *= axes.back().positions();
    }
    if (cells <= most_cells) return axes;
  }
  return std::nullopt;
}

DenseIndex::DenseIndex(std::vector<Axis> axes, const Batch& known) : axes_(std::move(axes)) {
  std::uint64_t size = 1;
  for (const Axis& axis : axes_) size *= axis.positions();
  cells_.assign(size, no_row);
  if (known.rows == 0) return;
  std::vector<std::uint32_t> cells(known.rows);
  for (std::size_t i = 0; i < axes_.size(); ++i) add_axis(known.columns[i], axes_[i], cells.data());
  for (std::uint32_t id = 0; id < known.rows; ++id) cells_[cells[id]] = id;
}

bool DenseIndex::covers(std::span<const IntegerRange> ranges) const {
  return std::equal(axes_.begin(), axes_.end(), ranges.begin(),
                    [](Axis axis, IntegerRange range) { return axis.covers(range); });
}

void DenseIndex::locate(const Batch& batch, std::span<const Key> keys, std::uint32_t* cells) const {
  std::fill_n(cells, batch.rows, 0);
  for (std::size_t i = 0; i < axes_.size(); ++i) add_axis(batch.columns[keys[i].column], axes_[i], cells);
}

void DenseIndex::find(const Batch& batch, std::span<const Key> keys, std::uint32_t* ids) const {
  locate(batch, keys, ids);
  std::transform(ids, ids + batch.rows, ids, [cells = cells_.data()](std::uint32_t cell) { return cells[cell]; });
}

void DenseIndex::insert(const Batch& batch, std::span<const Key> keys, std::uint32_t next_id, std::uint32_t* ids,
                        std::vector<std::uint32_t>& new_rows) {
  constexpr std::uint32_t lead = 24;
  locate(batch, keys, ids);
  std::uint32_t* cells = cells_.data();
  for (std::uint32_t row = 0, rows = batch.rows; row < rows; ++row) {
    if (row + lead < rows) __builtin_prefetch(&cells[ids[row + lead]]);
    std::uint32_t& id = cells[ids[row]];
    if (id == no_row) {
      id = next_id++;
      new_rows.push_back(std::uint32_t{row});
    }
    ids[row] = id;
  }
}

}  // namespace reweave::engine
