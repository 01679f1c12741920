#include "engine/run/profile.h"

#include <algorithm>
#include <numeric>

namespace reweave::engine {

bool is_skewed(std::span<const std::uint64_t> rows_by_thread) {
  const std::uint64_t threads = rows_by_thread.size();
  const std::uint64_t total = std::reduce(rows_by_thread.begin(), rows_by_thread.end());
  // Nearly twice an even share, so that two threads can qualify; and enough rows for every thread to have had one.
  return threads > 1 && total >= threads && 10 * std::ranges::max(rows_by_thread) * threads >= 18 * total;
}

Profile::Profile(const PreparedPlan& prepared) : prepared_(prepared), nodes_(prepared.plan().node_count) {
  const Branches& branches = prepared.branches();
  for (NodeId node = 0; node < nodes_.size(); ++node) {
    nodes_[node].threads.resize(prepared.tasks_of(branches.branch_of(node)).size);
  }
  for (BranchId branch = 1; branch < branches.size(); ++branch) {
    nodes_[branches[branch].exchange->id].producers.resize(prepared.tasks_of(branch).size);
  }
}

bool Profile::is_skewed(NodeId node) const {
  std::vector<std::uint64_t> rows(threads(node).size());
  std::ranges::transform(threads(node), rows.begin(), &ThreadCounters::rows);
  return engine::is_skewed(rows);
}

ThreadCounters* Profile::counters_of(TaskId task, NodeId node) {
  const Branches& branches = prepared_.branches();
  if (branches.branch_of(node) == task.branch) return &nodes_[node].threads[task.worker];
  return branches[task.branch].exchange == &prepared_.node(node) ? &nodes_[node].producers[task.worker] : nullptr;
}

void Profile::on_event(TaskId task, const Event& event) {
  ThreadCounters* counters = counters_of(task, event.node);
  if (counters == nullptr) return;
  switch (event.kind) {
    case EventKind::grant:
      ++counters->grants;
      counters->pages += static_cast<std::uint64_t>(event.second - event.first);
      break;
    case EventKind::send:
      counters->rows += static_cast<std::uint64_t>(event.second);
      [[fallthrough]];
    case EventKind::receive:
      ++counters->packets;
      break;
    case EventKind::overflow:
      ++counters->overflows;
      break;
    case EventKind::wait:
      ++counters->waits;
      break;
    case EventKind::spill:
      counters->spilled_bytes += static_cast<std::uint64_t>(event.first);
      break;
    default:
      break;
  }
}

void Profile::on_open(TaskId task, const PlanNode& node) { ++counters_of(task, node.id)->executions; }

void Profile::on_batch(TaskId task, const PlanNode& node, const Batch& output) {
  counters_of(task, node.id)->rows += output.rows;
}

void Profile::on_end(TaskId task, const PlanNode& node) { ++counters_of(task, node.id)->ends; }

void Profile::on_memory(TaskId task, NodeId node, std::uint64_t bytes) {
  std::uint64_t& peak = counters_of(task, node)->peak_memory;
  peak = std::max(peak, bytes);
}

}  // namespace reweave::engine
