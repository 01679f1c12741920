#pragma once

#include <reweave/sim/schedule.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/parallel/event.h"
#include "engine/run/prepared_plan.h"
#include "props/trace/trace.h"

// A run in the engine's words. The text may hold the user's names, unescaped.

namespace reweave::props {

/// An event of the engine's, and when it happened.
struct TaskEvent {
  std::uint32_t step = 0;
  engine::TaskId task;
  engine::Event event;
};

/// Nothing if `mark` is not the engine's, or does not fit `plan`.
std::optional<TaskEvent> decode(const sim::Event& mark, const engine::PreparedPlan& plan);

/// Such as "gather (node 0)" or "Hash Match (node 3)".
std::string node_name(const engine::PreparedPlan& plan, engine::NodeId node);

/// What follows the task's name, such as "takes pages 4-7 of Track".
std::string phrase_of(const TaskEvent& told, const engine::PreparedPlan& plan);

struct NarratedStep {
  std::uint32_t step = 0;
  std::string thread;
  std::string action;
};

/// The events, faults and choices other than the plain one, in order.
std::vector<NarratedStep> narrate(const sim::Schedule& schedule, const engine::PreparedPlan& plan);

/// Such as "deadlock after 41 steps, 2 preemptions", and then the details. The trace has a failure.
std::vector<std::string> describe_failure(const Trace& trace);

}  // namespace reweave::props
