#include "tests/engine/operators/support/heap_meter.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

std::int64_t heap_in_use = 0;
std::int64_t heap_peak = 0;

void count_heap(std::int64_t change) {
  heap_in_use += change;
  heap_peak = std::max(heap_peak, heap_in_use);
}

}  // namespace

// A sanitizer has an allocator of its own, which ThreadSanitizer lets nobody replace.
#ifdef REWEAVE_SANITIZED

#include <sanitizer/allocator_interface.h>

extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/,
                                        std::size_t size) {  // NOLINT(bugprone-reserved-identifier)
  count_heap(static_cast<std::int64_t>(size));
}

extern "C" void __sanitizer_free_hook(const volatile void* ptr) {  // NOLINT(bugprone-reserved-identifier)
  if (__sanitizer_get_ownership(ptr) != 0) count_heap(-static_cast<std::int64_t>(__sanitizer_get_allocated_size(ptr)));
}

#else

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  void* memory = std::malloc(size);
  count_heap(static_cast<std::int64_t>(malloc_usable_size(memory)));
  return memory;
}

void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept {
  count_heap(-static_cast<std::int64_t>(malloc_usable_size(memory)));
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

#endif

namespace reweave::engine::test {

std::int64_t peak_heap_of(const std::function<void()>& action) {
  const std::int64_t before = heap_peak = heap_in_use;
  action();
  return heap_peak - before;
}

}  // namespace reweave::engine::test
