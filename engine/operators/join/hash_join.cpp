#include "engine/operators/join/hash_join.h"

#include <algorithm>

#include "engine/operators/bitmap.h"
#include "engine/operators/input.h"
#include "engine/operators/join/spilled_join.h"
#include "engine/operators/table/equality.h"
#include "engine/operators/table/key_table.h"

namespace reweave::engine {

namespace {

/// The rows of the tables that are scanned in full at and below `node`.
double rows_scanned(const PlanNode& node) {
  double rows = 0;
  for_each_node(node, [&](const PlanNode& below) {
    if (const auto* scan = std::get_if<Scan>(&below.operation)) rows += scan->seek ? 0 : scan->table->rows();
  });
  return rows;
}

class HashJoinRun {
 public:
  HashJoinRun(const PlanNode& node, ExecutionContext& context)
      : node_(node),
        join_(std::get<HashJoin>(node.operation)),
        build_keys_(keys_of(join_, Side::left)),
        probe_keys_(keys_of(join_, Side::right)),
        workspace_(node, context),
        matcher_(join_, node, context, Side::right),
        build_(build_keys_) {}

  void build(Input& input) {
    while (std::optional<Batch> batch = input.next()) {
      has_build_rows_ = true;
      if (is_three_valued()) has_null_key_ = has_null_key_ || holds_null(batch->columns[build_keys_[0].column]);
      if (spilled_) {
        spilled_->add_build(*batch);
        continue;
      }
      build_.append(std::move(*batch));
      workspace_.hold(build_.bytes());
      if (build_.bytes() > workspace_.share()) spill();
    }
    if (spilled_) {
      spilled_->finish_build();
    } else {
      make_table();
    }
  }

  bool wants_probe_rows() const { return has_build_rows_ || outputs_unmatched(join_.kind, Side::right); }

  std::shared_ptr<const Bitmap> bitmap() const {
    if (!join_.builds_bitmap) return nullptr;
    if (spilled_) return std::make_shared<Bitmap>();
    std::vector<Bitmap::Column> columns;
    columns.reserve(join_.keys.size());
    for (const JoinKey& key : join_.keys)
      columns.push_back({.collation = key.collation, .nulls_match = key.nulls_match});
    // Exact bits pay if clearing them takes no longer than hashing the rows of either side would.
    constexpr double bytes_cleared_per_row = 8;
    constexpr double most_bytes = 4 << 20;
    const double worthwhile =
        std::min(bytes_cleared_per_row * (table_.size() + rows_scanned(node_.inputs[1])), most_bytes);
    return std::make_shared<Bitmap>(std::vector{table_.keys()}, std::move(columns),
                                    std::min(workspace_.share() / 8, static_cast<std::uint64_t>(worthwhile)));
  }

  std::optional<Batch> next(Input& input) {
    if (spilled_ && !std::exchange(is_probe_spilled_, true)) {
      while (const std::optional<Batch> batch = input.next()) spilled_->add_probe(*batch);
      spilled_->finish_probe();
    }
    for (;;) {
      if (std::optional<Batch> output = matcher_.next()) return output;
      if (spilled_) spilled_->keep_marks(matcher_.probe());
      if (std::optional<Batch> batch = spilled_ ? spilled_->next_probe_batch() : input.next()) {
        look_up(std::move(*batch));
      } else if (std::optional<Batch> output = matcher_.next_held_verdicts()) {
        return output;
      } else if (!next_round()) {
        return std::nullopt;
      }
    }
  }

 private:
  bool is_three_valued() const { return join_.kind == JoinKind::right_in && !join_.keys[0].nulls_match; }

  void spill() {
    workspace_.context().probe("hash join spills");
    spilled_ = std::make_unique<SpilledJoin>(workspace_, join_.kind, build_keys_, probe_keys_);
    for (Batch& piece : build_.take().take_pieces()) spilled_->add_build(std::exchange(piece, {}));
    workspace_.hold(0);
  }

  void make_table() {
    const std::uint64_t spare_bytes = workspace_.share() - std::min(workspace_.share(), build_.bytes());
    Batch rows = build_.take().take();
    workspace_.context().charge(rows.rows);
    table_ = KeyTable(rows.rows + spare_bytes / TagIndex::bytes_per_key);
    std::vector<std::uint32_t> groups(rows.rows);
    table_.insert(rows, build_keys_, groups.data());
    if (!matcher_.needs_held_rows()) return;
    std::vector<std::uint32_t> bounds = cluster(rows, std::move(groups), table_.size());
    matcher_.hold(std::move(rows), std::move(bounds));
  }

  bool next_round() {
    if (!spilled_) return false;
    matcher_.hold({}, {});
    table_ = KeyTable(0);
    if (!spilled_->next_round(build_)) return false;
    workspace_.hold(build_.bytes());
    make_table();
    return true;
  }

  void look_up(Batch batch) {
    ProbeRows& probe = matcher_.start(std::move(batch));
    table_.find(probe.rows, probe_keys_, probe.groups.data());
    if (is_three_valued() && has_build_rows_) {
      const Vector& key = probe.rows.columns[probe_keys_[0].column];
      for (std::uint32_t row = 0; row < probe.rows.rows; ++row) {
        if (has_null_key_ || key.is_null(row)) probe.marks[row] = Mark::unknown;
      }
    }
    if (spilled_) spilled_->recall_marks(probe);
  }

  const PlanNode& node_;
  const HashJoin& join_;
  std::vector<Key> build_keys_;
  std::vector<Key> probe_keys_;
  Workspace workspace_;
  Matcher matcher_;
  BuildSide build_;
  KeyTable table_{0};
  std::unique_ptr<SpilledJoin> spilled_;
  bool is_probe_spilled_ = false;
  bool has_build_rows_ = false;
  bool has_null_key_ = false;
};

class HashJoinOperator final : public Operator {
 public:
  HashJoinOperator(const PlanNode& node, ExecutionContext& context)
      : node_(node), context_(context), build_(node.inputs[0], context), probe_(node.inputs[1], context) {}

  void open() override {
    has_reported_ = false;
    build_.open();
    run_ = std::make_unique<HashJoinRun>(node_, context_);
    run_->build(build_);
    report(run_->bitmap());
    if (run_->wants_probe_rows()) {
      probe_.open();
    } else {
      context_.probe("hash join skips its probe side");
      probe_.close();
    }
  }

  std::optional<Batch> next() override { return run_->next(probe_); }

  void close() override {
    build_.close();
    // The probe side's branches wait for a report from every worker, even one that will read nothing.
    report(nullptr);
    probe_.close();
    run_.reset();
  }

 private:
  void report(std::shared_ptr<const Bitmap> bitmap) {
    if (!std::exchange(has_reported_, true)) context_.report_build(node_.id, std::move(bitmap));
  }

  const PlanNode& node_;
  ExecutionContext& context_;
  Input build_;
  Input probe_;
  bool has_reported_ = false;
  std::unique_ptr<HashJoinRun> run_;
};

}  // namespace

OperatorPtr make_hash_join(const PlanNode& node, ExecutionContext& context) {
  return std::make_unique<HashJoinOperator>(node, context);
}

}  // namespace reweave::engine
