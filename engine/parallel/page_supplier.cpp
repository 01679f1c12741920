#include "engine/parallel/page_supplier.h"

#include <algorithm>

namespace reweave::engine {

std::optional<PageRange> PageSupplier::next(PageRange all, std::uint32_t most_pages, std::uint32_t workers) {
  if (all.first >= all.end) return std::nullopt;
  const std::uint32_t largest = std::min(most_pages, all.end - all.first);
  constexpr std::uint32_t grants_for_each_worker = 8;
  const std::uint64_t usual = std::clamp((all.end - all.first) / (workers * grants_for_each_worker), 1U, largest);
  const std::uint64_t pages = (usual - 1 + sync::choose("grant size", largest)) % largest + 1;
  const std::uint64_t first = all.first + pages_claimed_.fetch_add(pages);
  if (first >= all.end) return std::nullopt;
  return PageRange{static_cast<std::uint32_t>(first),
                   static_cast<std::uint32_t>(std::min<std::uint64_t>(first + pages, all.end))};
}

}  // namespace reweave::engine
