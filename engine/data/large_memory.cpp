#include "engine/data/large_memory.h"

#include <sys/mman.h>

namespace reweave::engine {

void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes < huge_page || std::align(huge_page, huge_page, memory, bytes) == nullptr) return;
  // It is only advice, so a refusal changes nothing.
  madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

}  // namespace reweave::engine
