#include "sim/runtime/diagnosis.h"

#include <algorithm>

#include "sim/support/text.h"

namespace reweave::sim {
namespace {

constexpr std::size_t most_threads_listed = 200;

/// Those who must act before `task` can.
std::vector<TaskId> blockers_of(const World& world, TaskId task) {
  const TaskState& state = world.tasks[task];
  if (state.finished) return {};
  if (state.op == Op::join) return {state.joins};
  const bool wants_lock = state.op == Op::lock || state.op == Op::lock_shared ||
                          (state.op == Op::wake && world.task_records[task].released);
  if (!wants_lock) return {};
  const TaskId owner = world.objects[state.mutex].owner;
  if (owner != no_task) return {owner};
  return state.op == Op::lock ? world.object_records[state.mutex].readers : std::vector<TaskId>();
}

/// Peels off every task that waits for no remaining one. From any that is left, each path leads into a cycle.
std::vector<TaskId> find_cycle(const World& world) {
  const std::size_t count = world.tasks.size();
  std::vector<std::vector<TaskId>> blocked_by(count);
  std::vector<std::size_t> waits(count);
  std::vector<TaskId> peeled;
  for (TaskId task = 0; task < count; ++task) {
    const std::vector<TaskId> blockers = blockers_of(world, task);
    for (const TaskId blocker : blockers) blocked_by[blocker].push_back(task);
    waits[task] = blockers.size();
    if (blockers.empty()) peeled.push_back(task);
  }
  for (std::size_t next = 0; next < peeled.size(); ++next) {
    for (const TaskId task : blocked_by[peeled[next]]) {
      if (--waits[task] == 0) peeled.push_back(task);
    }
  }
  if (peeled.size() == count) return {};

  std::vector<TaskId> path;
  auto task = static_cast<TaskId>(std::ranges::max_element(waits) - waits.begin());
  while (!std::ranges::contains(path, task)) {
    path.push_back(task);
    const std::vector<TaskId> blockers = blockers_of(world, task);
    task = *std::ranges::find_if(blockers, [&](TaskId blocker) { return waits[blocker] != 0; });
  }
  path.erase(path.begin(), std::ranges::find(path, task));
  return path;
}

std::string describe_wait(const World& world, TaskId task) {
  const TaskState& state = world.tasks[task];
  if (state.op == Op::join) return "waits to join " + world.tasks[state.joins].name.str();
  const std::vector<TaskId> holders = blockers_of(world, task);
  if (holders.empty()) {
    if (state.op != Op::wake) return "is at " + std::string(to_string(state.op));
    return "waits on " + describe_object(world, state.mutex != 0 ? "condition" : "atomic", state.object);
  }
  std::string text = "waits for " + describe_object(world, "mutex", state.mutex) + ", held by ";
  for (const TaskId& holder : holders) {
    if (&holder != holders.data()) text += " and ";
    text += world.tasks[holder].name.str() + (world.tasks[holder].finished ? ", which has ended" : "");
  }
  return text;
}

std::string list_threads(const World& world, std::vector<TaskId> order) {
  const auto given = static_cast<std::ptrdiff_t>(order.size());
  for (TaskId task = 0; task < world.tasks.size(); ++task) {
    if (!world.tasks[task].finished && std::count(order.begin(), order.begin() + given, task) == 0)
      order.push_back(task);
  }
  std::vector<Row> rows;
  for (const TaskId task : order) {
    if (rows.size() == most_threads_listed) break;
    rows.push_back({world.tasks[task].name.str(), describe_wait(world, task), describe(world.tasks[task].site)});
  }
  if (order.size() > rows.size()) rows.push_back({"and " + std::to_string(order.size() - rows.size()) + " more"});
  return tabulate(rows);
}

}  // namespace

std::string describe_object(const World& world, const char* noun, ObjectId object) {
  const ObjectRecord& record = world.object_records[object];
  return describe_object(noun, record.name, record.ordinal == ObjectRecord::unused ? 0 : record.ordinal,
                         record.declared);
}

std::string describe_threads(const World& world) { return list_threads(world, {}); }

std::string describe_stall(const World& world) {
  std::vector<TaskId> cycle = find_cycle(world);
  std::string headline =
      world.tasks[0].finished ? "the body ended, leaving threads that never will" : "no thread can run";
  if (!cycle.empty()) {
    headline += "; the cycle is ";
    for (const TaskId task : cycle) headline += world.tasks[task].name.str() + " -> ";
    headline += world.tasks[cycle.front()].name.str();
  }
  return headline + "\n" + list_threads(world, std::move(cycle));
}

std::vector<Caption> make_captions(const World& world) {
  std::vector<const ObjectRecord*> by_ordinal(world.objects.size());
  for (std::size_t object = 0; object < world.objects.size(); ++object) {
    const ObjectRecord& record = world.object_records[object];
    if (record.ordinal != ObjectRecord::unused) by_ordinal[record.ordinal] = &record;
  }
  std::vector<Name> names(world.tasks.size());
  auto naming = world.namings.begin();
  const auto apply_namings = [&](std::size_t step) {
    for (; naming != world.namings.end() && naming->step <= step; ++naming) names[naming->task] = naming->name;
  };
  std::vector<Caption> captions;
  const std::size_t count = std::min(world.sites.size(), world.schedule.steps.size());
  captions.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    const Step& step = world.schedule.steps[index];
    const ObjectRecord& object = *by_ordinal[step.object];
    apply_namings(index);
    Caption caption{names[step.task], object.name, object.declared, world.sites[index]};
    apply_namings(index + 1);
    if (step.op == Op::start) caption.thread = names[step.task];
    if (step.op == Op::spawn || step.op == Op::join) caption.object = names[step.value];
    captions.push_back(caption);
  }
  return captions;
}

}  // namespace reweave::sim
