#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace reweave::engine {

/// Asks the system to back fresh memory with huge pages, if it is large enough for any. A big array then costs far
/// fewer page faults to fill, and far fewer TLB misses to read at random.
void prefer_huge_pages(void* memory, std::size_t bytes);

template <typename Item>
struct LargeAllocator {
  using value_type = Item;

  LargeAllocator() = default;
  template <typename Other>
  explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  Item* allocate(std::size_t count) {
    Item* items = std::allocator<Item>().allocate(count);
    prefer_huge_pages(items, count * sizeof(Item));
    return items;
  }

  void deallocate(Item* items, std::size_t count) { std::allocator<Item>().deallocate(items, count); }

  friend bool operator==(LargeAllocator, LargeAllocator) = default;
};

/// A vector that may grow with an operator's whole input.
template <typename Item>
using LargeVector = std::vector<Item, LargeAllocator<Item>>;

}  // namespace reweave::engine
