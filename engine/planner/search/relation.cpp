#include "engine/planner/search/relation.h"

namespace reweave::engine::search {
namespace {

/// Forcing a parallel plan makes serial work look dearer, as SQL Server's trace flag does.
constexpr double forced_serial_penalty = 8;

constexpr double guessed_range_evenness = 0.6;

/// So many of several keys are each tried alone, in case an input is already partitioned by one.
constexpr std::size_t most_single_keys = 3;

bool is_same_key(const SortKey& a, const SortKey& b) { return a.column == b.column && a.collation == b.collation; }

}  // namespace

double Workspace::width_of(const ColumnSet& columns) const {
  double width = 0;
  for (const ColumnId id : columns.ids()) width += static_cast<double>(element_size(type_of(id))) / sizeof(double);
  return width;
}

double Workspace::elapsed(double work, const Goal& goal) const {
  if (goal.placement == Placement::serial || goal.placement == Placement::gathered) {
    return is_forced ? work * forced_serial_penalty : work;
  }
  if (!goal.is_parallel() || goal.placement == Placement::replicated) return work;
  if (!goal.is_keyed()) return work / dop;
  // Few distinct keys leave threads idle, and so do ranges unless the user has chosen them.
  double parts = estimator.combinations(goal.keys.keys());
  if (goal.placement == Placement::ranged) {
    const Partitioning* partitioning = estimator.partitioning_by(goal.range_source);
    parts = std::min(parts, partitioning ? partitioning->count() : dop * guessed_range_evenness);
  }
  return work / std::clamp<double>(parts, 1, dop);
}

bool mentions_only(const Goal& goal, const ColumnSet& columns) {
  const auto is_there = [&](const SortKey& key) { return columns.contains(key.column); };
  return std::ranges::all_of(goal.keys, is_there) && std::ranges::all_of(goal.order, is_there);
}

boost::container::small_vector<Goal, 6> groupings(Workspace& workspace, const Goal& goal, KeyList keys) {
  if (!goal.is_parallel()) return {goal.with_order({})};
  if (keys.empty()) return {};
  if (goal.is_keyed()) {
    const auto is_key = [&](const SortKey& key) { return std::ranges::contains(keys, key); };
    if (std::ranges::all_of(goal.keys, is_key)) return {goal.with_order({})};
    return {};
  }
  boost::container::small_vector<Goal, 6> goals{{.placement = Placement::hashed, .keys = keys}};
  const std::span<const SortKey> all = keys.keys();
  for (std::size_t i = 0; all.size() > 1 && i < std::min(all.size(), most_single_keys); ++i) {
    goals.push_back({.placement = Placement::hashed, .keys = workspace.pool.list(all[i])});
  }
  goals.push_back({.placement = Placement::ranged, .range_source = all[0].column, .keys = workspace.pool.list(all[0])});
  return goals;
}

std::vector<SortKey> led_by(KeyList lead, KeyList keys) {
  std::vector<SortKey> order(std::from_range, keys);
  auto rest = order.begin();
  for (const SortKey& wanted : lead) {
    const auto found = std::find_if(rest, order.end(), [&](const SortKey& key) { return is_same_key(key, wanted); });
    if (found == order.end()) break;
    std::rotate(rest, found, found + 1);
    *rest++ = wanted;
  }
  return order;
}

}  // namespace reweave::engine::search
