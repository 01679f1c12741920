#include "props/trace/narrate.h"

#include <array>
#include <format>

#include "engine/plan/describe.h"
#include "props/io/wording.h"

namespace reweave::props {
namespace {

using engine::EventKind;

bool is_exchange(const engine::PlanNode& node) { return std::holds_alternative<engine::Exchange>(node.operation); }

const engine::ExchangeShape& shape_at(const engine::PreparedPlan& plan, engine::NodeId exchange) {
  return plan.exchange_of(plan.branches().producer_of(plan.node(exchange)));
}

/// A loaded name is only text, so its numbers are found by trying each branch.
std::optional<engine::TaskId> task_named(const sim::Name& name, const engine::PreparedPlan& plan) {
  const std::string text = name.str();
  if (text == to_string(engine::thread_zero)) return engine::thread_zero;
  const auto worker = static_cast<std::uint32_t>(std::strtoul(text.c_str() + (text.rfind(' ') + 1), nullptr, 10));
  for (engine::BranchId branch = 1; branch < plan.branches().size(); ++branch) {
    const engine::TaskId task{branch, worker};
    if (worker < plan.tasks_of(branch).size && text == to_string(task)) return task;
  }
  return std::nullopt;
}

bool fits(const engine::Event& event, const engine::PlanNode& node) {
  if (event.first < 0) return false;
  if (event.kind == EventKind::grant)
    return std::holds_alternative<engine::Scan>(node.operation) && event.second > event.first;
  if (event.kind == EventKind::wait && event.first > static_cast<std::int64_t>(engine::WaitKind::start)) return false;
  return event.kind == EventKind::spill || is_exchange(node);
}

std::string task_in(const engine::TaskGroup& group, std::int64_t worker) {
  if (worker < 0 && group.size > 1) return std::format("branch {}", group.branch);
  return to_string(group[worker < 0 ? 0 : static_cast<std::uint32_t>(worker)]);
}

std::string phrase_of_grant(const engine::Event& event, const engine::PreparedPlan& plan) {
  const std::string table = std::get<engine::Scan>(plan.node(event.node).operation).table->schema().label();
  if (event.second - event.first == 1) return std::format("takes page {} of {}", event.first, table);
  return std::format("takes pages {}-{} of {}", event.first, event.second - 1, table);
}

std::string phrase_of_wait(const engine::Event& event, const engine::ExchangeShape& exchange) {
  using engine::WaitKind;
  const auto kind = static_cast<WaitKind>(event.first);
  const bool on_producers = kind == WaitKind::rows || kind == WaitKind::open || kind == WaitKind::exit;
  return std::format("{} {} at {}", phrase_of(kind),
                     task_in(on_producers ? exchange.producers : exchange.consumers, event.second), exchange.name());
}

std::string phrase_at_exchange(const engine::Event& event, const engine::ExchangeShape& exchange) {
  const std::string name = exchange.name();
  const auto transfer = [&](std::string_view verb, std::string_view direction, const engine::TaskGroup& other_side) {
    return std::format("{} {} {} {} at {}, {}/{} packets", verb, counted(event.second, "row"), direction,
                       task_in(other_side, event.first), name, event.third, exchange.lane_packets);
  };
  switch (event.kind) {
    case EventKind::start:
      return std::format("starts to produce for {}", name);
    case EventKind::exit:
      return std::format("ends its stream to {}", name);
    case EventKind::send:
      return transfer("sends", "to", exchange.consumers);
    case EventKind::receive:
      return transfer("receives", "from", exchange.producers);
    case EventKind::overflow:
      return std::format("ends a stall: its lane to {} at {} overflows to {}", task_in(exchange.consumers, event.first),
                         name, event.second != 0 ? "a file" : "memory");
    case EventKind::close:
      return std::format("closes {} early, and drops {}", name, counted(event.first, "packet"));
    case EventKind::wait:
      return phrase_of_wait(event, exchange);
    default:
      return "wakes";
  }
}

std::optional<std::string> phrase_of_other(const sim::Event& event) {
  static constexpr std::array fault_phrases{"cancels the query",
                                            "closes the query early",
                                            "finds its reads slow from now on",
                                            "fails to read a page",
                                            "meets an error in a spill file",
                                            "finds the disk full",
                                            "is refused memory",
                                            "finds the pool busy",
                                            "finds the pool busy until the query is cancelled"};
  static_assert(fault_phrases.size() == fault_kind_names.size());
  if (event.kind == sim::Event::Kind::choice && event.values[0] != 0) {
    return std::format("is dealt {} of 0-{} for \"{}\"", event.values[0],
                       static_cast<std::uint32_t>(event.values[1]) - 1, event.label);
  }
  const auto kind = static_cast<std::uint64_t>(event.values[1]);
  if (event.label == std::string_view(fault_label) && kind < fault_phrases.size()) return fault_phrases[kind];
  return std::nullopt;
}

}  // namespace

std::optional<TaskEvent> decode(const sim::Event& mark, const engine::PreparedPlan& plan) {
  const auto kind = engine::event_kind_of(mark.label);
  const auto node = static_cast<std::uint64_t>(mark.values[0]);
  if (mark.kind != sim::Event::Kind::mark || !kind || node >= plan.plan().node_count) return std::nullopt;
  const engine::Event event{*kind, static_cast<engine::NodeId>(node), mark.values[1], mark.values[2], mark.values[3]};
  const auto task = task_named(mark.thread, plan);
  if (!task || !fits(event, plan.node(event.node))) return std::nullopt;
  return TaskEvent{mark.step, *task, event};
}

std::string node_name(const engine::PreparedPlan& plan, engine::NodeId node) {
  if (is_exchange(plan.node(node))) return shape_at(plan, node).name();
  return std::format("{} (node {})", operator_name(plan.node(node)), node);
}

std::string phrase_of(const TaskEvent& told, const engine::PreparedPlan& plan) {
  const engine::Event& event = told.event;
  if (event.kind == EventKind::grant) return phrase_of_grant(event, plan);
  if (event.kind == EventKind::spill) {
    return std::format("spills {} at {}", counted(event.first, "byte"), node_name(plan, event.node));
  }
  return phrase_at_exchange(event, shape_at(plan, event.node));
}

std::vector<NarratedStep> narrate(const sim::Schedule& schedule, const engine::PreparedPlan& plan) {
  std::vector<NarratedStep> story;
  for (const sim::Event& event : schedule.events) {
    const std::optional<TaskEvent> decoded = decode(event, plan);
    std::optional<std::string> action = decoded ? phrase_of(*decoded, plan) : phrase_of_other(event);
    if (action) story.push_back({event.step, event.thread.str(), std::move(*action)});
  }
  return story;
}

std::vector<std::string> describe_failure(const Trace& trace) {
  std::string heading(name_of(trace.failure->kind));
  if (!trace.schedule.steps.empty()) heading += " after " + counted(trace.schedule.steps.size(), "step");
  if (trace.scheduler == Scheduler::os_threads) {
    heading += " on OS threads";
  } else if (trace.schedule.complete) {
    heading += ", " + counted(trace.preemptions, "preemption");
  }
  if (trace.fault) heading += ", with " + describe(*trace.fault);
  std::vector<std::string> lines = describe(*trace.failure);
  lines.insert(lines.begin(), std::move(heading));
  return lines;
}

}  // namespace reweave::props
