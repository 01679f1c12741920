#include "engine/operators/simple.h"

#include <algorithm>

#include "engine/data/vector_writer.h"
#include "engine/expr/evaluate.h"
#include "engine/operators/input.h"

namespace reweave::engine {
namespace {

class ConstantScanOperator final : public Operator {
 public:
  ConstantScanOperator(const PlanNode& node, ExecutionContext& context) : node_(node), context_(context) {}

  void open() override { unread_ = std::get<ConstantScan>(node_.operation).rows; }

  std::optional<Batch> next() override {
    if (unread_.empty()) return std::nullopt;
    Batch batch{.rows =
                    static_cast<std::uint32_t>(std::min<std::size_t>(unread_.size(), context_.settings().batch_rows))};
    batch.columns.reserve(node_.columns.size());
    for (std::size_t column = 0; column < node_.columns.size(); ++column) {
      VectorWriter writer(node_.columns[column].type, batch.rows);
      for (std::uint32_t row = 0; row < batch.rows; ++row) {
        writer.set(row, evaluate_scalar(unread_[row][column], context_.parameters()).datum());
      }
      batch.columns.push_back(std::move(writer).finish());
    }
    unread_ = unread_.subspan(batch.rows);
    return batch;
  }

  void close() override {}

 private:
  const PlanNode& node_;
  ExecutionContext& context_;
  std::span<const std::vector<Expr>> unread_;
};

class FilterRun {
 public:
  FilterRun(const PlanNode& node, ExecutionContext& context)
      : predicate_(std::get<Filter>(node.operation).predicate), context_(context) {}

  std::optional<Batch> next(Input& input) {
    while (std::optional<Batch> batch = input.next()) {
      select_rows(predicate_, *batch, context_.parameters(), kept_);
      if (kept_.size() == batch->rows) return batch;
      if (!kept_.empty()) return batch->gather(kept_);
    }
    return std::nullopt;
  }

  static std::optional<ColumnIndex> source_of(ColumnIndex column) { return column; }

 private:
  const Expr& predicate_;
  ExecutionContext& context_;
  std::vector<std::uint32_t> kept_;
};

class ProjectRun {
 public:
  ProjectRun(const PlanNode& node, ExecutionContext& context)
      : expressions_(std::get<Project>(node.operation).expressions), context_(context) {}

  std::optional<Batch> next(Input& input) {
    const std::optional<Batch> batch = input.next();
    if (!batch) return std::nullopt;
    Batch projected{.rows = batch->rows};
    projected.columns.reserve(expressions_.size());
    const Parameters parameters = context_.parameters();
    for (const Expr& expr : expressions_) projected.columns.push_back(evaluate(expr, *batch, parameters));
    return projected;
  }

  std::optional<ColumnIndex> source_of(ColumnIndex column) const {
    const Expr& expr = expressions_[column];
    return expr.is_column() ? std::optional(expr.column_index()) : std::nullopt;
  }

 private:
  std::span<const Expr> expressions_;
  ExecutionContext& context_;
};

class TopRun {
 public:
  TopRun(const PlanNode& node, ExecutionContext& /*context*/)
      : to_skip_(std::get<Top>(node.operation).offset),
        to_output_(std::get<Top>(node.operation).limit.value_or(UINT64_MAX)) {}

  std::optional<Batch> next(Input& input) {
    if (to_output_ == 0) input.close();
    while (std::optional<Batch> batch = input.next()) {
      const auto first = static_cast<std::uint32_t>(std::min<std::uint64_t>(to_skip_, batch->rows));
      const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(to_output_, batch->rows - first));
      to_skip_ -= first;
      to_output_ -= count;
      if (to_output_ == 0) input.close();
      if (count == batch->rows) return batch;
      if (count > 0) return batch->slice(first, count);
    }
    return std::nullopt;
  }

 private:
  std::uint64_t to_skip_;
  std::uint64_t to_output_;
};

class ConcatOperator final : public Operator {
 public:
  ConcatOperator(const PlanNode& node, ExecutionContext& context) {
    inputs_.reserve(node.inputs.size());
    for (const PlanNode& input : node.inputs) inputs_.emplace_back(input, context);
  }

  void open() override { open_input(0); }

  std::optional<Batch> next() override {
    for (; current_ < inputs_.size(); open_input(current_ + 1)) {
      if (std::optional<Batch> batch = inputs_[current_].next()) return batch;
    }
    return std::nullopt;
  }

  void close() override {
    for (Input& input : inputs_) input.close();
  }

 private:
  void open_input(std::size_t position) {
    current_ = position;
    if (position < inputs_.size()) inputs_[position].open();
  }

  std::vector<Input> inputs_;
  std::size_t current_ = 0;
};

}  // namespace

OperatorPtr make_constant_scan(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<ConstantScanOperator>(node, context);
}

OperatorPtr make_filter(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<UnaryOperator<FilterRun>>(node, context);
}

OperatorPtr make_project(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<UnaryOperator<ProjectRun>>(node, context);
}

OperatorPtr make_top(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<UnaryOperator<TopRun>>(node, context);
}

OperatorPtr make_concat(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<ConcatOperator>(node, context);
}

}  // namespace reweave::engine
