#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/parallel/task.h"

namespace reweave::engine {

/// Everything that a task can wait for. Each concerns one exchange.
enum class WaitKind : std::uint8_t {
  rows,    ///< A consumer, for a packet or the end of the stream.
  space,   ///< A producer, for room in a lane.
  demand,  ///< A producer, for a consumer to ask for a row.
  build,   ///< A consumer, for the others to close their build sides, before it starts the producers.
  open,    ///< A task, for the producers to open.
  exit,    ///< The last consumer to close, for the producers to give back their threads.
  start,   ///< A producer that does not run yet, for the task that is to start it.
};

/// The words between two tasks' names, such as "waits for a row from".
std::string_view phrase_of(WaitKind kind);

/// One task cannot go on until another does.
struct WaitEdge {
  TaskId waiter;
  WaitKind kind = WaitKind::rows;
  TaskId blocker;
  NodeId exchange = 0;
  /// Such as "gather (node 0), 0/2 packets". Filled only for a report.
  std::string detail;
};

/// The shortest cycle that passes through a wait of `kind`, which comes first in it. Empty if there is none.
std::vector<WaitEdge> shortest_cycle_through(std::span<const WaitEdge> edges, WaitKind kind);

/// One aligned line for each wait.
std::string format_waits(std::span<const WaitEdge> edges);

}  // namespace reweave::engine
