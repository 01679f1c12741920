#include "tests/engine/operators/support/heap_meter.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

std::int64_t heap_in_use = 0;
std::int64_t heap_peak = 0;

}  // namespace

// Sanitizers bring their own of every form, so each form that these may be paired with is replaced.

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  void* memory = std::malloc(size);
  heap_in_use += static_cast<std::int64_t>(malloc_usable_size(memory));
  heap_peak = std::max(heap_peak, heap_in_use);
  return memory;
}

void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept {
  heap_in_use -= static_cast<std::int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

namespace reweave::engine::test {

std::int64_t peak_heap_of(const std::function<void()>& action) {
  const std::int64_t before = heap_peak = heap_in_use;
  action();
  return heap_peak - before;
}

}  // namespace reweave::engine::test
