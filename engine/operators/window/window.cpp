#include "engine/operators/window/window.h"

#include <algorithm>

#include "engine/operators/input.h"
#include "engine/operators/spill/backlog.h"
#include "engine/operators/window/window_function.h"

namespace reweave::engine {

namespace {

class WindowRun {
 public:
  WindowRun(const PlanNode& node, ExecutionContext& context)
      : window_(std::get<Window>(node.operation)), workspace_(node, context), backlog_(workspace_) {}

  std::optional<Batch> next(Input& input) {
    std::optional<Batch> front = backlog_.pop();
    if (!front) front = read(input);
    if (!front) return std::nullopt;
    output_rows_ += front->rows;
    while (!is_settled()) {
      std::optional<Batch> batch = read(input);
      if (!batch) break;
      backlog_.push(std::move(*batch));
      std::uint64_t bytes = backlog_.bytes();
      for (const auto& function : functions_) bytes += function->bytes();
      workspace_.hold(bytes);
    }
    for (const auto& function : functions_) front->columns.push_back(function->output(*front));
    return front;
  }

 private:
  std::optional<Batch> read(Input& input) {
    std::optional<Batch> batch = input.next();
    if (!batch) return std::nullopt;
    if (functions_.empty()) {
      for (const WindowCall& call : window_.calls) functions_.push_back(make_window_function(window_, call));
    }
    for (const auto& function : functions_) function->read(*batch);
    return batch;
  }

  bool is_settled() const {
    return std::all_of(functions_.begin(), functions_.end(),
                       [this](const auto& function) { return function->settled_rows() >= output_rows_; });
  }

  const Window& window_;
  Workspace workspace_;
  std::vector<std::unique_ptr<WindowFunction>> functions_;
  Backlog backlog_;
  /// Counting the batch at hand.
  std::uint64_t output_rows_ = 0;
};

}  // namespace

OperatorPtr make_window(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<UnaryOperator<WindowRun>>(node, context);
}

}  // namespace reweave::engine
