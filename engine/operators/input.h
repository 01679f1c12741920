#pragma once

#include <utility>

#include "engine/operators/context.h"

namespace reweave::engine {

/// An operator's input. It closes itself at its end, and may be asked for more after that.
class Input {
 public:
  Input(const PlanNode& node, ExecutionContext& context) : source_(context.instantiate(node)) {}

  void open() {
    is_closed_ = false;
    source_->open();
  }

  std::optional<Batch> next() {
    if (is_closed_) return std::nullopt;
    std::optional<Batch> batch = source_->next();
    if (!batch) close();
    return batch;
  }

  void skip_rows_after(const SortKey& key, const Datum& last) {
    if (!is_closed_) source_->skip_rows_after(key, last);
  }

  /// An input that was never opened is told too, since producers may be waiting for it.
  void close() {
    if (!std::exchange(is_closed_, true)) source_->close();
  }

 private:
  OperatorPtr source_;
  bool is_closed_ = false;
};

/// An operator with one input. All that one execution changes lies in a `Run`, which is made at the first `next` and
/// destroyed by `close`, so a rescan can see nothing stale. It has `next(Input&)`, and is made from the node and
/// context. If it treats each row alone, it may have `source_of(column)`: the input column that it copies there, if
/// any.
template <typename Run>
class UnaryOperator final : public Operator {
 public:
  UnaryOperator(const PlanNode& node, ExecutionContext& context)
      : node_(node), context_(context), input_(node.inputs[0], context) {}

  void open() override { input_.open(); }

  std::optional<Batch> next() override {
    if (!run_) run_.emplace(node_, context_);
    return run_->next(input_);
  }

  void skip_rows_after(const SortKey& key, const Datum& last) override {
    if constexpr (requires { run_->source_of(key.column); }) {
      if (const std::optional<ColumnIndex> source = run_ ? run_->source_of(key.column) : std::nullopt) {
        input_.skip_rows_after({*source, key.descending, key.nulls_first, key.collation}, last);
      }
    }
  }

  void close() override {
    input_.close();
    run_.reset();
  }

 private:
  const PlanNode& node_;
  ExecutionContext& context_;
  Input input_;
  std::optional<Run> run_;
};

/// The same for two inputs, which the `Run` is also made from. It opens only the left, and closes both at its own end.
template <typename Run>
class BinaryOperator : public Operator {
 public:
  BinaryOperator(const PlanNode& node, ExecutionContext& context)
      : node_(node), context_(context), left_(node.inputs[0], context), right_(node.inputs[1], context) {}

  void open() override { left_.open(); }

  std::optional<Batch> next() final {
    if (!run_) run_.emplace(node_, context_, left_, right_);
    std::optional<Batch> batch = run_->next();
    if (!batch) close();
    return batch;
  }

  void close() final {
    left_.close();
    right_.close();
    run_.reset();
  }

 protected:
  Input& right() { return right_; }

 private:
  const PlanNode& node_;
  ExecutionContext& context_;
  Input left_;
  Input right_;
  std::optional<Run> run_;
};

}  // namespace reweave::engine
