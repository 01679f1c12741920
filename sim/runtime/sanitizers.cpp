#include "sim/runtime/sanitizers.h"

namespace reweave::sim {
namespace {

constinit thread_local bool race_reported = false;

}  // namespace

__attribute__((no_sanitize("thread"))) bool take_race_report() {
  const bool reported = race_reported;
  race_reported = false;
  return reported;
}

__attribute__((no_sanitize("address"))) void exempt_from_leak_check(const void* begin, const void* end,
                                                                    void* fake_stack) {
  for (const auto* word = static_cast<void* const*>(begin); word < static_cast<void* const*>(end); ++word) {
    __lsan_ignore_object(*word);
    void* frame_begin = nullptr;
    void* frame_end = nullptr;
    if (fake_stack != nullptr && __asan_addr_is_in_fake_stack(fake_stack, *word, &frame_begin, &frame_end) != nullptr) {
      exempt_from_leak_check(frame_begin, frame_end, nullptr);
    }
  }
}

}  // namespace reweave::sim

// NOLINTNEXTLINE(bugprone-reserved-identifier): ThreadSanitizer calls this after each report
extern "C" __attribute__((no_sanitize("thread"))) void __tsan_on_report(const void* /*report*/) {
  reweave::sim::race_reported = true;
}
