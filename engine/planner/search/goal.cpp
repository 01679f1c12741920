#include "engine/planner/search/goal.h"

#include <algorithm>

namespace reweave::engine::search {

bool KeyList::is_prefix_of(std::span<const SortKey> longer) const {
  return keys().size() <= longer.size() && std::equal(begin(), end(), longer.begin());
}

KeyList KeyPool::list(std::span<const SortKey> keys) {
  if (keys.empty()) return {};
  for (const std::vector<SortKey>& known : lists_) {
    if (std::ranges::equal(known, keys)) return KeyList(&known);
  }
  return KeyList(&lists_.emplace_back(keys.begin(), keys.end()));
}

std::vector<SortKey> ascending(std::span<const Key> keys) {
  std::vector<SortKey> order;
  order.reserve(keys.size());
  for (const Key& key : keys) order.push_back(ascending(key.column, key.collation));
  return order;
}

}  // namespace reweave::engine::search
