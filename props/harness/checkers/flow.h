#pragma once

#include <cstdint>
#include <vector>

#include "props/harness/checkers/checker.h"

// The invariants of how pages and packets move.

namespace reweave::props {

/// Every page of a parallel scan is granted once.
class GrantChecker final : public Checker {
 public:
  using Checker::Checker;

  void start_run() override;
  void on_event(engine::TaskId task, const engine::Event& event) override {
    if (event.kind == engine::EventKind::grant)
      grants_.at(event.node, task).push_back({event.first, event.second, task});
  }
  void finish_run(Ending ending) override;

 private:
  struct Grant {
    std::int64_t first;
    std::int64_t end;
    engine::TaskId task;
  };

  void check_scan(engine::NodeId scan);

  PerThread<std::vector<Grant>> grants_{plan_};
  std::vector<Grant> sorted_;
};

/// An exchange neither loses nor invents rows.
class ConservationChecker final : public Checker {
 public:
  using Checker::Checker;

  void start_run() override { sent_.reset(); }
  void on_event(engine::TaskId task, const engine::Event& event) override {
    if (event.kind == engine::EventKind::send) sent_.at(event.node, consumer_of(task, event)) += event.second;
  }
  void finish_run(Ending ending) override;

 private:
  static engine::TaskId consumer_of(engine::TaskId producer, const engine::Event& send) {
    return {producer.branch, static_cast<std::uint32_t>(send.first)};
  }
  void check_exchange(const engine::ExchangeShape& exchange);

  /// By consumer. Sends come under the query's lock.
  PerThread<std::uint64_t> sent_{plan_};
};

/// Batches, packets and lanes stay within their sizes, and a lane overflows only to end a true stall.
class BufferChecker final : public Checker {
 public:
  explicit BufferChecker(Audit& audit);

  void start_run() override;
  void on_event(engine::TaskId task, const engine::Event& event) override;
  void on_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) override {
    if (output.rows == 0 || output.rows > plan_.settings().batch_rows) report_batch(task, node, output);
  }

 private:
  struct TaskState {
    bool running = false;
    bool may_overflow = false;
  };

  TaskState& state_of(engine::TaskId task) { return tasks_[std::size_t{task.branch} * plan_.dop() + task.worker]; }
  std::uint32_t& lane(engine::TaskId producer, std::uint32_t consumer);
  void check_send(engine::TaskId task, const engine::Event& event);
  void check_overflow(engine::TaskId task, const engine::Event& event);
  void report_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output);

  std::vector<TaskState> tasks_;
  /// The packets in each lane, counted here rather than taken on trust. They change under the query's lock.
  std::vector<std::uint32_t> lanes_;
};

}  // namespace reweave::props
