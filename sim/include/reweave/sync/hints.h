#pragma once

// What a program tells the scheduler, or asks of it. None of these is a scheduling point, each may be called with a
// mutex held, and each costs one test in production. Labels must outlive every report: use literals.

#include <reweave/sync/backend.h>

#include <chrono>
#include <cstdint>

namespace reweave::sync {

inline bool is_simulated() { return detail::backend != nullptr && detail::backend->is_simulated(); }

/// One of `n` legal behaviours, from 0 to n - 1. Always 0 on OS threads.
inline std::uint32_t choose(const char* label, std::uint32_t n) {
  return detail::backend != nullptr && n > 1 ? detail::backend->choose(label, n) : 0;
}

/// Counts a rare path, so that a test can demand it.
inline void probe(const char* label) {
  if (detail::backend != nullptr) detail::backend->probe(label);
}

/// Logs an event in the program's own words, with the step and the thread's name. Guided replay follows these.
/// The values must be the same whenever the schedule is, so never addresses.
inline void mark(const char* label, std::int64_t a = 0, std::int64_t b = 0, std::int64_t c = 0, std::int64_t d = 0) {
  if (detail::backend != nullptr) detail::backend->mark(label, {a, b, c, d});
}

/// Declares CPU work, which takes virtual time under the timed strategy and means nothing elsewhere.
inline void spend(std::chrono::nanoseconds work) {
  if (detail::backend != nullptr) detail::backend->spend(work);
}

}  // namespace reweave::sync
