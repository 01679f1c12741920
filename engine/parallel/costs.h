#pragma once

#include <chrono>

// What work costs in virtual time, under the timed strategy. Each is a round figure for a current server core.

namespace reweave::engine::virtual_cost {

/// One row passing through one operator, or one unit of the further work that an operator charges.
inline constexpr std::chrono::nanoseconds row{2};

/// Handing a task to a thread, new or reused. The task that starts a branch pays it for each worker in turn.
inline constexpr std::chrono::microseconds task_start{50};

/// One byte written to or read from a temporary file.
inline constexpr std::chrono::nanoseconds spilled_byte{1};

}  // namespace reweave::engine::virtual_cost
