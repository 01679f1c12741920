#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/data/batch.h"
#include "engine/parallel/event.h"
#include "engine/parallel/wait_graph.h"
#include "engine/parallel/worker_pool.h"
#include "engine/run/environment.h"
#include "engine/run/prepared_plan.h"

namespace reweave::engine {

/// Each is optional, and outlives the execution.
struct ExecutionOptions {
  /// Without one, the query makes threads of its own.
  WorkerPool* pool = nullptr;
  Environment* environment = nullptr;
  Observer* observer = nullptr;
};

/// One run of a prepared plan, on OS threads or under the scheduler, whichever its caller is on. The caller is thread
/// zero. Once it has ended, by the last row, an error or `close`, it holds no thread, packet or file.
class Execution {
 public:
  /// Nothing runs until the first `next`. `prepared` outlives the execution and the batches that it returns.
  explicit Execution(const PreparedPlan& prepared, const ExecutionOptions& options = {});
  ~Execution();

  /// The next rows, or nothing once they have all come. It throws the first `Error` that any task met, so an answer is
  /// whole exactly when this has returned nothing.
  std::optional<Batch> next();

  /// Ends the query early, without an error.
  void close();

  /// Makes `next` throw `cancelled` within some batches, unless the query ends first. Any thread may call it.
  void cancel();

  /// The distinct threads that ran tasks, once the query has ended.
  std::uint32_t used_threads() const;

  /// The waits behind a `deadlock` error, once the query has ended.
  const std::vector<WaitEdge>& deadlock() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reweave::engine
