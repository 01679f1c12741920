#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/operators/context.h"
#include "tests/engine/operators/support/rows.h"

namespace reweave::engine::test {

/// Runs serial plans outside the engine, and fails the test if an operator breaks the protocol of `Operator`.
class Rig final : public ExecutionContext {
 public:
  using BatchAt = std::function<std::optional<Batch>(std::size_t index)>;

  explicit Rig(std::uint32_t batch_rows = 2048, std::uint64_t share = UINT32_MAX);

  /// With a batch size from 1 row, and a share from 1 byte.
  static Rig with_random_sizes(Dice& dice);

  /// Leaves of a plan. The first cuts its rows into batches at random.
  PlanNode source(const Sample& table, Dice& dice);
  PlanNode source(const std::vector<Type>& types, BatchAt batch_at);

  PlanNode node(Operation operation, std::vector<PlanNode> inputs, const std::vector<Type>& types);

  /// Opens the plan, passes its batches to `take` until that returns false, and closes it.
  void drain(Operator& root, const std::function<bool(const Batch&)>& take);

  /// The plan's rows, which must be the same when it is abandoned part way and opened again.
  Rows run(const PlanNode& plan);

  /// Such as "open 0, next 0, close 0, report 2", with a leaf's id or a join's.
  std::string events() const;
  bool reached(const std::string& label) const { return probes_.contains(label); }
  const std::set<std::string>& probes() const { return probes_; }
  std::size_t most_open_files() const { return most_open_files_; }

  /// Makes the call on a spill file with this number, from 0, throw.
  void fail_file_call(std::size_t number) { failing_file_call_ = number; }

  const Settings& settings() const override { return settings_; }
  OperatorPtr instantiate(const PlanNode& node) override;
  std::span<Value> parameters() override { return parameters_; }
  std::optional<PageRange> next_grant(NodeId /*scan*/, PageRange /*all*/) override { return std::nullopt; }
  void read_pages(NodeId /*scan*/, PageRange /*pages*/) override {}
  void charge(std::uint64_t /*rows*/) override {}
  void report_build(NodeId join, std::shared_ptr<const Bitmap> bitmap) override;
  std::shared_ptr<const Bitmap> bitmap_of(NodeId join) override { return bitmaps_[join]; }
  std::uint64_t memory_share() const override { return share_; }
  void report_memory(NodeId node, std::uint64_t bytes) override { held_[node] = bytes; }
  std::unique_ptr<SpillFile> create_spill_file(NodeId node) override;
  void probe(const char* label) override { probes_.insert(label); }

 private:
  class Source;
  class File;

  void log(const char* event, NodeId node);
  void expect_all_given_back() const;

  Settings settings_;
  std::uint64_t share_;
  std::vector<Value> parameters_{2};
  NodeId next_id_ = 0;
  std::map<NodeId, BatchAt> sources_;
  std::map<NodeId, std::uint64_t> held_;
  std::map<NodeId, std::shared_ptr<const Bitmap>> bitmaps_;
  std::set<std::string> probes_;
  std::string events_;
  std::size_t open_sources_ = 0;
  std::size_t open_files_ = 0;
  std::size_t most_open_files_ = 0;
  std::size_t file_calls_ = 0;
  std::optional<std::size_t> failing_file_call_;
};

/// Calls `check` with fresh dice and a rig of random sizes for each seed, up to the first failure.
/// Returns the probes that any case reached.
std::set<std::string> for_random_cases(int cases, const std::function<void(Dice&, Rig&)>& check);

}  // namespace reweave::engine::test
