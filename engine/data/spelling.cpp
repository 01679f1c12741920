#include "engine/data/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "engine/data/collation.h"

namespace reweave::engine {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (fold_case(letter) == fold_case(b[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> candidates) {
  return std::ranges::min(candidates, {}, [&](std::string_view name) { return edit_distance(typed, name); });
}

}  // namespace reweave::engine
