#pragma once

// The sanitizers' interfaces, as weak symbols: a library built without them still serves a program built with them.

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers chose these names
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom_old, std::size_t* size_old);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* fake_stack, void* address, void** begin, void** end);
[[gnu::weak]] void __lsan_ignore_object(const void* address);

[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
[[gnu::weak]] void AnnotateBenignRaceSized(const char* file, int line, const volatile void* address, std::size_t size,
                                           const char* description);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace reweave::sim {

inline bool has_asan() { return __sanitizer_start_switch_fiber != nullptr; }
inline bool has_tsan() { return __tsan_switch_to_fiber != nullptr; }

/// What precedes `publish(p)` on one thread happens before what follows `observe(p)` on another.
inline void publish(void* address) {
  if (has_tsan()) [[unlikely]]
    __tsan_release(address);
}
inline void observe(void* address) {
  if (has_tsan()) [[unlikely]]
    __tsan_acquire(address);
}

inline void hide_accesses() {
  if (has_tsan()) [[unlikely]]
    AnnotateIgnoreWritesBegin("", 0);
}
inline void show_accesses() {
  if (has_tsan()) [[unlikely]]
    AnnotateIgnoreWritesEnd("", 0);
}

/// Hides a scope's reads and writes from ThreadSanitizer. Fibers share the scheduler's state without synchronising,
/// so every way into the scheduler makes exactly one of these.
class Hidden {
 public:
  Hidden() { hide_accesses(); }
  Hidden(const Hidden&) = delete;
  Hidden& operator=(const Hidden&) = delete;
  ~Hidden() { show_accesses(); }
};

/// Whether ThreadSanitizer has reported on this OS thread since the last call.
bool take_race_report();

/// Exempts from the leak check whatever the words in [begin, end) point to, directly or through ASan's fake frames.
void exempt_from_leak_check(const void* begin, const void* end, void* fake_stack);

}  // namespace reweave::sim
