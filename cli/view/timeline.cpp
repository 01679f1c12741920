#include "cli/view/timeline.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "cli/view/preemptions.h"

namespace reweave::cli {
namespace {

using engine::EventKind;
using props::TaskEvent;

std::vector<Lane> lanes_of(const engine::PreparedPlan& plan) {
  std::vector<Lane> lanes;
  for (engine::BranchId branch = 0; branch < plan.branches().size(); ++branch) {
    const engine::TaskGroup tasks = plan.tasks_of(branch);
    for (std::uint32_t worker = 0; worker < tasks.size; ++worker) lanes.push_back({.task = tasks[worker]});
  }
  return lanes;
}

/// A trace that is only for guided replay has no steps. Each of its events then counts as one.
std::vector<TaskEvent> engine_events(const sim::Schedule& schedule, const engine::PreparedPlan& plan) {
  std::vector<TaskEvent> events;
  for (const sim::Event& logged : schedule.events) {
    std::optional<TaskEvent> event = props::decode(logged, plan);
    if (!event) continue;
    if (schedule.steps.empty()) event->step = static_cast<std::uint32_t>(events.size());
    if (schedule.steps.empty() || event->step < schedule.steps.size()) events.push_back(*event);
  }
  std::ranges::stable_sort(events, {}, &TaskEvent::step);
  return events;
}

/// The engine ends a deadlock by waking every task with an error, and no task waits after that.
void cut_after_deadlock(std::vector<TaskEvent>& events, const std::vector<engine::WaitEdge>& waits) {
  const auto is_wait = [](const TaskEvent& event) { return event.event.kind == EventKind::wait; };
  const auto is_by_a_waiter = [&](const TaskEvent& event) {
    return std::ranges::count(waits, event.task, &engine::WaitEdge::waiter) > 0;
  };
  const auto last_wait = std::find_if(events.rbegin(), events.rend(), is_wait);
  if (last_wait == events.rend()) return;
  events.erase(std::find_if(last_wait.base(), events.end(), is_by_a_waiter), events.end());
}

void add_moments(Timeline& timeline, const std::vector<TaskEvent>& events) {
  for (auto first = events.begin(); first != events.end();) {
    const auto end = std::ranges::upper_bound(first, events.end(), first->step, {}, &TaskEvent::step);
    for (auto event = first; event != end; ++event) {
      const Tick offset = (event - first + 1) * ticks_per_step / (end - first + 1);
      if (const auto lane = timeline.lane_of(event->task)) {
        timeline.moments.push_back({event->step * ticks_per_step + offset, *lane, *event});
      }
    }
    first = end;
  }
}

void add_spans(Timeline& timeline) {
  const Tick end = timeline.steps * ticks_per_step;
  timeline.lanes.front().spans.push_back({0, end});
  for (std::uint32_t index = 0; index < timeline.moments.size(); ++index) {
    const Moment& moment = timeline.moments[index];
    const EventKind kind = moment.what.event.kind;
    std::vector<Span>& spans = timeline.lanes[moment.lane].spans;
    const bool begins_span = kind == EventKind::start || kind == EventKind::wait || kind == EventKind::resume;
    if (!spans.empty() && (begins_span || kind == EventKind::exit)) spans.back().end = moment.at;
    if (begins_span) spans.push_back({moment.at, end, kind == EventKind::wait ? std::optional(index) : std::nullopt});
  }
}

/// Each buffer is first in, first out, so its nth receive takes its nth packet.
void add_packets(Timeline& timeline, const engine::PreparedPlan& plan) {
  using ByProducer = std::map<std::int64_t, std::deque<std::size_t>>;
  std::map<std::pair<engine::NodeId, LaneId>, ByProducer> inboxes;
  for (std::uint32_t index = 0; index < timeline.moments.size(); ++index) {
    const Moment& moment = timeline.moments[index];
    const engine::Event& event = moment.what.event;
    if (event.kind == EventKind::send) {
      const engine::Branch& branch = plan.branches()[moment.what.task.branch];
      const auto consumer = timeline.lane_of({branch.parent, static_cast<std::uint32_t>(event.first)});
      if (!consumer || branch.exchange != &plan.node(event.node)) continue;
      inboxes[{event.node, *consumer}][moment.what.task.worker].push_back(timeline.packets.size());
      timeline.packets.push_back({.sent = index, .consumer = *consumer});
    } else if (event.kind == EventKind::receive) {
      std::deque<std::size_t>& buffer = inboxes[{event.node, moment.lane}][event.first];
      if (buffer.empty()) continue;
      timeline.packets[buffer.front()].left = index;
      buffer.pop_front();
    } else if (event.kind == EventKind::close) {
      for (const auto& [producer, buffer] : std::exchange(inboxes[{event.node, moment.lane}], {})) {
        for (const std::size_t packet : buffer) timeline.packets[packet].left = index;
      }
    }
  }
}

/// A thread runs one task after another. Each of its steps counts for the task that it last logged an event for.
void add_turns(Timeline& timeline, std::span<const sim::Step> steps) {
  const std::vector<std::uint32_t> preempted = preempted_steps(steps);
  std::map<sim::TaskId, LaneId> lane_of_thread;
  for (auto moment = timeline.moments.rbegin(); moment != timeline.moments.rend(); ++moment) {
    lane_of_thread[steps[moment->what.step].task] = moment->lane;
  }
  lane_of_thread.try_emplace(0, 0);

  auto moment = timeline.moments.begin();
  std::vector<Turn>& turns = timeline.turns;
  for (std::uint32_t step = 0; step < timeline.steps; ++step) {
    for (; moment != timeline.moments.end() && moment->what.step == step; ++moment) {
      lane_of_thread[steps[step].task] = moment->lane;
    }
    const auto found = lane_of_thread.find(steps[step].task);
    if (found == lane_of_thread.end()) continue;
    if (turns.empty() || turns.back().lane != found->second || turns.back().first_step + turns.back().steps != step) {
      turns.push_back({.lane = found->second, .first_step = step});
    }
    ++turns.back().steps;
    turns.back().preempted = std::ranges::binary_search(preempted, step);
  }
}

std::optional<std::uint32_t> step_of_fault(const sim::Schedule& schedule, std::uint32_t steps) {
  const auto fault = std::ranges::find_if(
      schedule.events, [](const sim::Event& event) { return std::string_view(event.label) == props::fault_label; });
  if (fault == schedule.events.end() || fault->step >= steps) return std::nullopt;
  return fault->step;
}

}  // namespace

std::optional<LaneId> Timeline::lane_of(engine::TaskId task) const {
  const auto found = std::ranges::lower_bound(lanes, task, {}, &Lane::task);
  if (found == lanes.end() || found->task != task) return std::nullopt;
  return static_cast<LaneId>(found - lanes.begin());
}

Timeline make_timeline(const props::Trace& trace, const engine::PreparedPlan& plan) {
  const std::vector<sim::Step>& steps = trace.schedule.steps;
  std::vector<TaskEvent> events = engine_events(trace.schedule, plan);
  Timeline timeline{.steps = static_cast<std::uint32_t>(steps.empty() ? events.size() : steps.size()),
                    .lanes = lanes_of(plan)};
  if (trace.failure && !trace.failure->waits.empty() && !events.empty()) {
    cut_after_deadlock(events, trace.failure->waits);
    timeline.steps = events.back().step + 1;
  }
  if (timeline.steps == 0) return timeline;

  add_moments(timeline, events);
  add_spans(timeline);
  add_packets(timeline, plan);
  if (trace.scheduler == props::Scheduler::simulator && !steps.empty()) add_turns(timeline, steps);
  timeline.fault_step = step_of_fault(trace.schedule, timeline.steps);
  return timeline;
}

}  // namespace reweave::cli
