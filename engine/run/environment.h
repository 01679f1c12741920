#pragma once

#include <cstdint>
#include <memory>

#include "engine/operators/context.h"
#include "engine/parallel/task.h"

namespace reweave::engine {

/// The seam between a query and the machine. As it stands it is the real thing; a test overrides it to delay a call, or
/// to fail one by throwing an `Error`. Calls come from all the query's threads at once.
class Environment {
 public:
  virtual ~Environment() = default;

  /// Comes before a scan touches pages. Tables lie in memory, so there is nothing to do.
  virtual void read_pages(TaskId /*task*/, NodeId /*scan*/, PageRange /*pages*/) {}

  /// Comes when an operator's memory has grown by `bytes`.
  virtual void take_memory(TaskId /*task*/, NodeId /*node*/, std::uint64_t /*bytes*/) {}

  /// A file in the system's temporary folder. It is unlinked at once, so a killed process leaves no data behind.
  virtual std::unique_ptr<SpillFile> create_spill_file();
};

}  // namespace reweave::engine
