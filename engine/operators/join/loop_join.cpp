#include "engine/operators/join/loop_join.h"

#include "engine/expr/conversion.h"
#include "engine/expr/evaluate.h"
#include "engine/operators/input.h"
#include "engine/operators/join/join_output.h"

namespace reweave::engine {

namespace {

/// What both kinds of loop join start from.
class Loop {
 public:
  Loop(const PlanNode& node, ExecutionContext& context, Input& outer, Input& inner)
      : join_(std::get<LoopJoin>(node.operation)), output_(join_, node, context), outer_(outer), inner_(inner) {}

 protected:
  void open_inner(const Batch& outer, std::uint32_t row) {
    const std::span<Value> parameters = output_.context().parameters();
    for (const auto [slot, column] : join_.bindings) parameters[slot] = Value(outer.columns[column].at(row));
    output_.context().charge(1);
    inner_.open();
  }

  /// One outer row, so many times.
  Half repeated(const Batch& outer, std::uint32_t row, std::size_t times) {
    repeats_.assign(times, row);
    return {.batch = outer, .rows = repeats_};
  }

  const LoopJoin& join_;
  JoinOutput output_;
  Input& outer_;
  Input& inner_;
  std::vector<std::uint32_t> passed_;

 private:
  std::vector<std::uint32_t> repeats_;
};

/// Semi, anti, exists and in joins, which stop the inner side at its first match.
class MarkingLoop : public Loop {
 public:
  using Loop::Loop;

  std::optional<Batch> next() {
    while (const std::optional<Batch> outer = outer_.next()) {
      marks_.resize(outer->rows);
      for (std::uint32_t row = 0; row < outer->rows; ++row) marks_[row] = search(*outer, row);
      if (std::optional<Batch> output = output_.verdicts(Side::left, *outer, marks_)) return output;
    }
    return std::nullopt;
  }

 private:
  Mark search(const Batch& outer, std::uint32_t row) {
    Mark mark = Mark::unmatched;
    open_inner(outer, row);
    while (const std::optional<Batch> inner = inner_.next()) {
      const Mark found = join_.residual ? test(repeated(outer, row, inner->rows), {.batch = *inner}) : Mark::matched;
      if (found != Mark::unmatched) mark = found;
      if (found == Mark::matched) inner_.close();
    }
    return mark;
  }

  Mark test(const Half& outer, const Half& inner) {
    if (join_.kind != JoinKind::left_in) {
      output_.test_residual(outer, inner, passed_);
      return passed_.empty() ? Mark::unmatched : Mark::matched;
    }
    const Vector conditions =
        evaluate(*join_.residual, output_.residual_input(outer, inner), output_.context().parameters());
    Mark mark = Mark::unmatched;
    for (std::uint32_t row = 0; row < conditions.size(); ++row) {
      if (conditions.is_null(row)) {
        mark = Mark::unknown;
      } else if (is_true(conditions.at(row))) {
        return Mark::matched;
      }
    }
    return mark;
  }

  std::vector<Mark> marks_;
};

/// Inner and left outer joins.
class PairingLoop : public Loop {
 public:
  using Loop::Loop;

  std::optional<Batch> next() {
    const std::uint32_t batch_rows = output_.context().settings().batch_rows;
    for (;;) {
      if (!unsent_ && row_ == batch_.rows) {
        if (collected_.rows() > 0) return collected_.take();
        std::optional<Batch> batch = outer_.next();
        if (!batch) return std::nullopt;
        batch_ = std::move(*batch);
        row_ = 0;
      }
      if (!unsent_) unsent_ = step();
      if (!unsent_) continue;
      const bool is_worth_sending = unsent_->rows > batch_rows / 8;
      if (collected_.rows() > 0 && (is_worth_sending || collected_.rows() + unsent_->rows > batch_rows)) {
        return collected_.take();
      }
      if (is_worth_sending) return std::exchange(unsent_, std::nullopt);
      collected_.append(*std::exchange(unsent_, std::nullopt));
    }
  }

 private:
  /// Reads one batch of the inner side, or its end, and returns the output that this gives.
  std::optional<Batch> step() {
    if (!mark_) {
      mark_ = Mark::unmatched;
      open_inner(batch_, row_);
    }
    const std::optional<Batch> inner = inner_.next();
    if (!inner) {
      const Mark mark = *std::exchange(mark_, std::nullopt);
      const std::uint32_t row = row_++;
      if (mark == Mark::matched || join_.kind == JoinKind::inner) return std::nullopt;
      return output_.verdicts(Side::left, batch_.slice(row, 1), {&mark, 1});
    }
    Half matches{.batch = *inner};
    if (join_.residual) {
      output_.test_residual(repeated(batch_, row_, inner->rows), matches, passed_);
      if (passed_.empty()) return std::nullopt;
      if (passed_.size() < inner->rows) matches.rows = passed_;
    }
    mark_ = Mark::matched;
    return output_.pairs(repeated(batch_, row_, matches.size()), matches);
  }

  Batch batch_;
  std::uint32_t row_ = 0;
  /// Present while the inner side is open for that row.
  std::optional<Mark> mark_;
  BatchBuilder collected_;
  /// Comes after what is collected.
  std::optional<Batch> unsent_;
};

}  // namespace

OperatorPtr make_loop_join(const PlanNode& node, ExecutionContext& context) {
  if (outputs_pairs(std::get<LoopJoin>(node.operation).kind)) {
    return std::make_unique<BinaryOperator<PairingLoop>>(node, context);
  }
  return std::make_unique<BinaryOperator<MarkingLoop>>(node, context);
}

}  // namespace reweave::engine
