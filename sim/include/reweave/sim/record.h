#pragma once

#include <reweave/sim/run.h>
#include <reweave/sim/schedule.h>

#include <memory>

namespace reweave::sim {

class Journal;

/// Records one run on OS threads, with real parallelism, as a schedule that `replay` follows on fibers.
/// The recording covers the calling thread and the sync::threads that it starts, directly or not. Other threads may
/// safely use the same primitives, but what they do is not recorded, so a replay diverges where it mattered.
class Recorder {
 public:
  Recorder();

  /// Calls `body` on this thread. Its exception passes through, leaving an incomplete schedule. Call this once.
  void run(const Body& body);

  /// The schedule so far. Any thread may call this, even while the program hangs, though not a signal handler.
  Schedule snapshot() const;

 private:
  std::shared_ptr<Journal> journal_;
};

/// Runs `body` under a Recorder.
Schedule record(const Body& body);

}  // namespace reweave::sim
