#include "engine/parallel/task.h"

namespace reweave::engine {

sync::Name name_of(TaskId task) {
  if (task == thread_zero) return sync::Name("thread zero");
  return sync::Name("branch {} worker {}", task.branch, task.worker);
}

std::string to_string(TaskId task) { return name_of(task).str(); }

std::vector<TaskId> WorkerSet::missing_from(const TaskGroup& group) const {
  std::vector<TaskId> missing;
  for (std::uint32_t worker = 0; worker < group.size; ++worker) {
    if (!contains(worker)) missing.push_back(group[worker]);
  }
  return missing;
}

}  // namespace reweave::engine
