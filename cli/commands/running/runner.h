#pragma once

#include <reweave/sim/timed.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cli/frame/command.h"
#include "cli/frame/interrupt.h"
#include "props/harness/plain_run.h"
#include "props/harness/recording.h"

namespace reweave::cli {

/// --sim, and the options that go with it.
struct SchedulerOptions {
  bool simulated = false;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> strategy;
  std::optional<std::uint32_t> cores;
  std::vector<std::string> speeds;
  std::optional<Duration> read_delay;

  void add_to(std::vector<Option>& options);
};

struct RunSummary {
  std::uint32_t used_threads = 0;
  /// Both are set under the timed strategy.
  std::optional<double> virtual_elapsed_ms;
  std::optional<double> virtual_cpu_ms;

  void add_times_to(nlohmann::ordered_json& object) const;

  /// A line for people, or nothing if the run was not timed.
  std::optional<std::string> describe_times() const;
};

/// Runs one query after another where the options say. Ctrl-C cancels the one that is running.
class Runner {
 public:
  explicit Runner(const SchedulerOptions& options);

  RunSummary run(const engine::PreparedPlan& prepared, const props::BatchSink& sink,
                 engine::Observer* observer = nullptr);

  /// Calls `save` once, to write the trace, however the run ends: from another thread, if Ctrl-C ends it.
  RunSummary record(props::Recording& recording, const props::BatchSink& sink, const std::function<void()>& save);

 private:
  class Interruptible;

  void interrupt();
  RunSummary summarise(std::uint32_t used_threads) const;

  const SchedulerOptions& options_;
  /// Null on OS threads.
  std::unique_ptr<sim::Strategy> strategy_;
  const sim::TimedStrategy* timed_ = nullptr;
  std::mutex mutex_;
  std::function<void()> on_interrupt_;
  InterruptWatch watch_;
  engine::WorkerPool pool_;
};

}  // namespace reweave::cli
