#pragma once

#include <cstdint>

namespace reweave::bench {

/// Four producers and four consumers each pass this many items through a queue guarded by one mutex and two conditions.
inline constexpr int queue_sides = 4;
inline constexpr int queue_items = 16;
inline constexpr int queue_capacity = 2;

/// Runs that workload under Relacy's random scheduler. Throws if Relacy reports a failure.
void run_queue_under_relacy(std::uint64_t schedules);

}  // namespace reweave::bench
