#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "props/trace/trace.h"

namespace reweave::props {

struct ShrinkOptions {
  /// After this long, the smallest case so far is the result. Until then, the result depends on `seed` alone.
  std::chrono::milliseconds time = std::chrono::seconds(8);
  std::uint64_t seed = 1;
  /// Optional. Sees the smallest trace so far between attempts; false ends the work early.
  std::function<bool(const Trace&)> proceed;
};

/// The smallest case found that fails with the same kind, and then its simplest schedule. After each cut it searches
/// for a failing schedule anew. Nothing if no run of the trace's own case fails. Throws `BadTrace`.
std::optional<Trace> shrink(const Trace& trace, const ShrinkOptions& options = {});

/// `shrink`, as `HarnessOptions::shrink_case` takes it. A trace that cannot be shrunk comes back as it is.
std::function<Trace(Trace)> case_shrinker(ShrinkOptions options = {});

struct TraceSize {
  std::size_t table_rows = 0;
  std::size_t operators = 0;
  std::uint32_t preemptions = 0;
  std::size_t steps = 0;
};

/// Throws `BadTrace`.
TraceSize measure(const Trace& trace);

}  // namespace reweave::props
