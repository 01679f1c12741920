#pragma once

// The analysis behind dynamic partial-order reduction: which steps of a finished run could have gone the other way.

#include <reweave/sim/strategy.h>

#include <cstdint>
#include <span>
#include <vector>

namespace reweave::sim {

/// What a step touches.
struct Footprint {
  static constexpr std::uint32_t no_step = ~0U;

  TaskId task = 0;
  Op op = Op::start;
  ObjectId object = 0;
  ObjectId mutex = 0;  ///< For wait and wake.
  /// The step that made this one possible: its spawn, its notification, or the last of the thread it joins.
  std::uint32_t enabler = no_step;
  bool destroys = false;  ///< Whether its plain code destroyed some primitive.
};

Footprint footprint_of(const RunState& state, TaskId task);

/// Whether the order of two threads' steps can matter.
bool conflict(const Footprint& a, const Footprint& b);

/// Step `first` and a later step could be swapped. To get there, one of `openers` must go in place of
/// `first`.
struct Race {
  std::uint32_t first = 0;
  std::vector<TaskId> openers;
};

/// Whether to report, besides races, each step that another had to wait for. Stopping just before such a step makes the
/// other thread block, which is a switch that costs no preemption.
enum class Waits : std::uint8_t { ignored, reported };

/// The races of a run whose later step is at or after `from`. `steps` ends with the next step of each unfinished
/// thread, after the `taken` that happened.
std::vector<Race> find_races(const RunState& state, std::span<const Footprint> steps, std::size_t taken,
                             std::size_t from, Waits waits);

}  // namespace reweave::sim
