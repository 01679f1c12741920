#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/run/prepared_plan.h"
#include "props/trace/narrate.h"

namespace reweave::cli {

/// A place on the timeline. Step `s` begins at tick `s * ticks_per_step`, and its events are spread evenly through it.
using Tick = std::int64_t;
inline constexpr Tick ticks_per_step = 1000;

/// A task's row in the timeline: thread zero, and then each branch's workers in order.
using LaneId = std::uint32_t;

struct Moment {
  Tick at = 0;
  LaneId lane = 0;
  props::TaskEvent what;
};

/// A stretch in which a task was asleep in one wait, or else could run.
struct Span {
  Tick begin = 0;
  Tick end = 0;
  /// The wait, among the timeline's moments.
  std::optional<std::uint32_t> wait;
};

struct Lane {
  engine::TaskId task;
  /// In order, without gaps. Empty if the task never started.
  std::vector<Span> spans;
};

/// A packet's time in the buffer between a producer and a consumer.
struct PacketTrip {
  /// These two are among the timeline's moments. A packet leaves by a `receive`, or is dropped by a `close`.
  std::uint32_t sent = 0;
  std::optional<std::uint32_t> left;
  LaneId consumer = 0;
};

/// Steps in a row that one task took.
struct Turn {
  LaneId lane = 0;
  std::uint32_t first_step = 0;
  std::uint32_t steps = 0;
  /// Whether it could have gone on when the scheduler switched to another thread.
  bool preempted = false;
};

/// A run, arranged for drawing. After a deadlock it leaves out the steps in which the engine winds the query up.
struct Timeline {
  std::uint32_t steps = 0;
  std::vector<Lane> lanes;
  std::vector<Moment> moments;
  /// In order of sending.
  std::vector<PacketTrip> packets;
  /// Empty for a run on OS threads, which took no turns.
  std::vector<Turn> turns;
  std::optional<std::uint32_t> fault_step;

  /// Nothing if the plan has no such task.
  std::optional<LaneId> lane_of(engine::TaskId task) const;
};

/// Events that do not fit the plan are left out.
Timeline make_timeline(const props::Trace& trace, const engine::PreparedPlan& plan);

}  // namespace reweave::cli
