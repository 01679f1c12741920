#pragma once

#include <reweave/sim/record.h>
#include <reweave/sim/strategy.h>

#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>

#include "engine/run/execution.h"
#include "engine/run/profile.h"
#include "props/harness/plain_run.h"
#include "props/harness/subject.h"
#include "props/trace/trace.h"

namespace reweave::props {

/// One run of one plan that leaves a trace. Nothing is compared with SQLite until the trace is replayed.
class Recording {
 public:
  /// This reads the case out of the database, so time only what follows. `planned` outlives the recording.
  Recording(const Subject& subject, const Planned& planned);

  /// Runs on OS threads of its own. The query's error, or the sink's exception, passes through.
  /// Call this or `simulate`, once. The sink uses nothing from <reweave/sync.h>.
  void run(const BatchSink& sink);

  /// The same under the scheduler, whose own failure comes out as a `deadlock` or `internal` error.
  void simulate(sim::Strategy& strategy, const BatchSink& sink);

  /// Cancels `run`. The trace stops just before the cancel, and its replay carries on from there.
  /// Any thread may call it.
  void cancel();

  /// The run so far, or however it ended. Any thread may call it, even while `run` hangs.
  Trace trace() const;

  /// Once the run has ended.
  std::uint32_t used_threads() const { return used_threads_; }

 private:
  /// Returns the exception that ended the query, if one did.
  std::exception_ptr execute(const BatchSink& sink);
  void finish(sim::Schedule schedule, std::uint32_t preemptions);
  void cut_short();
  /// Offers the execution, or null, to `cancel`.
  void expose(engine::Execution* execution);

  const engine::PreparedPlan& prepared_;
  engine::Profile profile_;
  sim::Recorder recorder_;
  OutputDigest output_;
  std::optional<Failure> failure_;
  std::uint32_t used_threads_ = 0;

  /// Guards the two that follow.
  mutable std::mutex mutex_;
  Trace trace_;
  /// Whether `trace_` is final.
  bool closed_ = false;

  /// Guards the two that follow. A cancel may hang with the engine, and `trace` must not wait for it.
  std::mutex cancelling_;
  /// Set while a run on OS threads is under way.
  engine::Execution* execution_ = nullptr;
  bool cancelled_ = false;
};

}  // namespace reweave::props
