#include "engine/operators/aggregate/hash_aggregate.h"

#include <algorithm>
#include <numeric>

#include "engine/operators/aggregate/group_table.h"
#include "engine/operators/input.h"
#include "engine/operators/table/row_store.h"

namespace reweave::engine {

namespace {

/// Whether a group takes more memory with each row, so that admitting no new groups would not bound a table.
bool states_grow(const Aggregate& aggregate) {
  return std::any_of(aggregate.calls.begin(), aggregate.calls.end(),
                     [](const AggregateCall& call) { return call.function == AggregateFunction::group_concat; });
}

class HashAggregateRun {
 public:
  HashAggregateRun(const PlanNode& node, ExecutionContext& context)
      : aggregate_(std::get<HashAggregate>(node.operation)),
        workspace_(node, context),
        overflow_(workspace_, aggregate_.keys, count_partitioners(aggregate_)) {}

  std::optional<Batch> next(Input& input) {
    if (!table_) run_pass([&] { return input.next(); });
    for (;;) {
      if (std::optional<Batch> output = table_->next()) return output;
      if (!overflow_.next_pass()) return std::nullopt;
      workspace_.context().probe(overflow_.depth() == 1 ? "hash aggregate spills" : "hash aggregate spills again");
      run_pass([&] { return overflow_.read(); });
    }
  }

 private:
  template <typename Read>
  void run_pass(Read read) {
    table_.emplace(aggregate_, workspace_, workspace_.share());
    is_full_ = false;
    rows_in_pass_ = 0;
    while (std::optional<Batch> batch = read()) {
      if (is_full_) {
        table_->add_to_known_groups(*batch, overflow_);
      } else {
        add(std::move(*batch));
      }
    }
    rows_added_ = {};
    table_->finish();
  }

  void add(Batch batch) {
    table_->add(batch);
    rows_in_pass_ += batch.rows;
    if (states_grow(aggregate_)) rows_added_.append(std::move(batch));
    const std::uint64_t bytes = table_->bytes() + rows_added_.bytes();
    workspace_.hold(bytes);
    // A later pass takes a batch's worth of rows, however small the share.
    is_full_ = bytes > workspace_.share() && (overflow_.depth() == 0 || rows_in_pass_ > workspace_.batch_rows());
    if (is_full_ && states_grow(aggregate_)) give_up_groups();
  }

  /// Puts off the whole pass, unless splitting it cannot help.
  void give_up_groups() {
    constexpr std::uint32_t deepest_split = 8;
    std::vector<Batch> pieces = rows_added_.take_pieces();
    if (table_->groups() == 1 || overflow_.depth() >= deepest_split) return;
    workspace_.context().probe("hash aggregate gives up its groups");
    table_.emplace(aggregate_, workspace_, 0);
    for (Batch& piece : pieces) overflow_.put_off(std::exchange(piece, {}));
  }

  const Aggregate& aggregate_;
  Workspace workspace_;
  Overflow overflow_;
  std::optional<GroupTable> table_;
  bool is_full_ = false;
  std::uint64_t rows_in_pass_ = 0;
  /// The rows of this pass so far, kept only if states grow.
  RowStore rows_added_;
};

class PartialAggregateRun {
 public:
  PartialAggregateRun(const PlanNode& node, ExecutionContext& context)
      : aggregate_(std::get<HashAggregate>(node.operation)), workspace_(node, context) {}

  std::optional<Batch> next(Input& input) {
    for (;;) {
      if (table_) {
        if (std::optional<Batch> output = table_->next()) return output;
        table_.reset();
        workspace_.hold(0);
      }
      std::optional<Batch> batch = input.next();
      if (!batch) return std::nullopt;
      if (rows_to_pass_ > 0) return pass_through(*batch);
      fill(std::move(batch), input);
    }
  }

 private:
  static constexpr std::uint64_t largest_grant = 16 << 20;

  void fill(std::optional<Batch> batch, Input& input) {
    const std::uint64_t grant = std::min(workspace_.share(), largest_grant);
    table_.emplace(aggregate_, workspace_, grant);
    for (std::uint64_t rows = 0; batch; batch = input.next()) {
      table_->add(*batch);
      rows += batch->rows;
      workspace_.hold(table_->bytes());
      if (table_->bytes() <= grant) continue;
      workspace_.context().probe("partial aggregate is full");
      // Grouping that saves under a third of the rows is not worth its time. Later rows may differ, so it tries again.
      constexpr std::uint64_t pause = 16;
      if (std::uint64_t{table_->groups()} * 3 > rows * 2) rows_to_pass_ = rows * pause;
      return;
    }
  }

  /// Outputs each row as a group of its own.
  Batch pass_through(const Batch& batch) {
    workspace_.context().probe("partial aggregate passes rows through");
    rows_to_pass_ -= std::min<std::uint64_t>(rows_to_pass_, batch.rows);
    own_groups_.resize(batch.rows);
    std::ranges::iota(own_groups_, 0);
    GroupStates states(aggregate_, workspace_);
    states.grow(batch.rows, batch.rows);
    states.add(batch, Selection(own_groups_));
    Batch output{.rows = batch.rows};
    for (const Key& key : aggregate_.keys) output.columns.push_back(batch.columns[key.column]);
    states.append_output(0, batch.rows, output.columns);
    return output;
  }

  const Aggregate& aggregate_;
  Workspace workspace_;
  std::optional<GroupTable> table_;
  std::uint64_t rows_to_pass_ = 0;
  std::vector<std::uint32_t> own_groups_;
};

}  // namespace

OperatorPtr make_hash_aggregate(const PlanNode& node, ExecutionContext& context) {
  const auto& aggregate = std::get<HashAggregate>(node.operation);
  if (aggregate.phase == AggregatePhase::partial)
    return std::make_unique<UnaryOperator<PartialAggregateRun>>(node, context);
  return std::make_unique<UnaryOperator<HashAggregateRun>>(node, context);
}

}  // namespace reweave::engine
