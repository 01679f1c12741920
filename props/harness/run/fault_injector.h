#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/data/error.h"
#include "engine/run/environment.h"
#include "engine/run/prepared_plan.h"
#include "props/trace/fault.h"

namespace reweave::props {

/// The error that the client should get from a fault, if it causes one.
std::optional<engine::ErrorKind> error_of(FaultKind kind);

/// The machine as a checked run sees it: spill files lie in memory, and one fault may strike.
///
/// It shares only relaxed std atomics among a simulated run's tasks, so it adds no step to a schedule and hides no race
/// from ThreadSanitizer.
class FaultInjector final : public engine::Environment {
 public:
  explicit FaultInjector(const engine::PreparedPlan& plan);

  void start_run(const std::optional<Fault>& fault);

  /// On OS threads, each of the engine's events counts as a step.
  void count_event();
  std::uint64_t events() const { return events_.load(std::memory_order_relaxed); }

  /// The client of a parallel query asks this first. True if a rival is to hold the pool.
  bool meets_rival() {
    return strikes(FaultKind::busy_pool, engine::thread_zero) || strikes(FaultKind::queued_cancel, engine::thread_zero);
  }

  /// The client asks this before each batch.
  bool should_close() { return strikes(FaultKind::early_close, engine::thread_zero); }

  bool needs_canceller() const;
  /// For the thread that cancels: waits for the fault's time. False if the query ended first.
  bool await_cancel();
  /// The client calls this when the query has ended.
  void end_run();

  // For after a run.

  std::optional<Fault> struck() const;
  std::int32_t open_files() const { return open_files_.load(std::memory_order_relaxed); }
  /// The kinds that have had a chance to strike in any run so far.
  std::vector<FaultKind> possible_faults() const;

  void read_pages(engine::TaskId task, engine::NodeId scan, engine::PageRange pages) override;
  void take_memory(engine::TaskId task, engine::NodeId node, std::uint64_t bytes) override;
  std::unique_ptr<engine::SpillFile> create_spill_file() override;

 private:
  class MemoryFile;

  /// Counts one chance, and says whether the fault takes it.
  bool strikes(FaultKind kind, engine::TaskId task);
  bool strike(AtChance place);
  bool lingers(FaultKind kind, engine::TaskId task) const;
  void use_file();
  std::size_t index_of(engine::TaskId task) const { return std::size_t{task.branch} * dop_ + task.worker; }

  static constexpr std::size_t nobody = SIZE_MAX;

  std::uint32_t dop_;
  std::optional<Fault> fault_;
  std::vector<std::atomic<std::uint64_t>> chances_;
  /// The index of the task that was struck. Only that task writes `place_`.
  std::atomic<std::size_t> victim_ = nobody;
  AtChance place_;
  /// A bit for each `FaultKind`.
  std::atomic<std::uint32_t> possible_ = 1U << static_cast<unsigned>(FaultKind::cancel);
  std::atomic<std::int32_t> open_files_ = 0;
  std::atomic<std::uint64_t> events_ = 0;

  /// These wake the thread that cancels on OS threads.
  std::mutex mutex_;
  std::condition_variable changed_;
  bool ended_ = false;
};

}  // namespace reweave::props
