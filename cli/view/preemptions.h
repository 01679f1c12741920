#pragma once

#include <reweave/sim/schedule.h>

#include <cstdint>
#include <span>
#include <vector>

namespace reweave::cli {

/// The steps of a simulated run after which the scheduler switched away from a thread that could have gone on.
/// A thread that never took another step, because the run was abandoned, does not count.
std::vector<std::uint32_t> preempted_steps(std::span<const sim::Step> steps);

}  // namespace reweave::cli
