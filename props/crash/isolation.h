#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "props/trace/trace.h"

namespace reweave::props {

/// Runs `work` in a child process. If it crashes, or uses more than `cpu_time`, the result is what `in_flight` gives
/// at that moment, ending in a `crash` or a `timeout`. Throws `std::system_error` if there can be no child.
std::optional<Trace> trace_of_death(const std::function<void()>& work, const std::function<Trace()>& in_flight,
                                    std::chrono::seconds cpu_time);

}  // namespace reweave::props
