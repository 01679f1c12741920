#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/operators/context.h"
#include "engine/parallel/event.h"

namespace reweave::engine {

class QueryContext;

/// The execution context of one task. Only that task's thread uses it, and it outlives the operators that it makes.
class TaskContext final : public ExecutionContext {
 public:
  TaskContext(QueryContext& query, TaskId task);
  TaskContext(const TaskContext&) = delete;
  TaskContext& operator=(const TaskContext&) = delete;
  ~TaskContext() override;

  const Settings& settings() const override { return settings_; }
  OperatorPtr instantiate(const PlanNode& node) override;
  std::span<Value> parameters() override;
  std::optional<PageRange> next_grant(NodeId scan, PageRange all) override;
  void read_pages(NodeId scan, PageRange pages) override;
  void charge(std::uint64_t rows) override;
  void report_build(NodeId join, std::shared_ptr<const Bitmap> bitmap) override;
  std::shared_ptr<const Bitmap> bitmap_of(NodeId join) override;
  std::uint64_t memory_share() const override;
  void report_memory(NodeId node, std::uint64_t bytes) override;
  std::unique_ptr<SpillFile> create_spill_file(NodeId node) override;
  void probe(const char* label) override;

 private:
  /// What this task knows of one of its operators.
  struct OperatorState {
    std::uint64_t memory = 0;
    std::shared_ptr<const Bitmap> bitmap;
  };

  OperatorState& state_of(NodeId node);

  QueryContext& query_;
  const Settings& settings_;
  TaskId task_;
  std::uint64_t rows_charged_ = 0;
  std::uint64_t rows_at_check_ = 0;
  std::vector<Value> parameters_;
  std::vector<OperatorState> operators_;
};

}  // namespace reweave::engine
