#include "engine/planner/estimate/sampling.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "engine/expr/evaluate.h"

namespace reweave::engine::logical {

TableSample::TableSample(const Table& table, const Expr& expr, const PositionOf& position_of) {
  const std::vector<ColumnId> read = columns_read(expr);
  for (const ColumnId id : read) batch_.columns.push_back(table.sample(position_of(id)));
  batch_.rows = batch_.columns[0].size();
  expr_ = remap_columns(
      expr, [&](ColumnId id) { return static_cast<ColumnIndex>(std::ranges::find(read, id) - read.begin()); });
}

double TableSample::passing_rows() const {
  std::vector<std::uint32_t> passing;
  select_rows(expr_, batch_, {}, passing);
  return static_cast<double>(passing.size());
}

double TableSample::estimate_distinct() const {
  std::vector<std::uint64_t> hashes(batch_.rows);
  hash_column(evaluate(expr_, batch_), Collation::binary, hashes.data());
  std::unordered_map<std::uint64_t, int> sightings;
  for (const std::uint64_t hash : hashes) ++sightings[hash];
  const auto seen = [&](int times) {
    return static_cast<double>(
        std::ranges::count_if(sightings, [times](const auto& each) { return each.second == times; }));
  };
  if (sightings.size() == batch_.rows) return std::numeric_limits<double>::infinity();
  // Chao's estimator: the more values are seen only once, the more remain unseen.
  return static_cast<double>(sightings.size()) + seen(1) * (seen(1) - 1) / (2 * (seen(2) + 1));
}

}  // namespace reweave::engine::logical
