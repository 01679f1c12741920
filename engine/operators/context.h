#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/data/value.h"
#include "engine/operators/operator.h"
#include "engine/plan/plan.h"
#include "engine/plan/settings.h"

namespace reweave::engine {

class Bitmap;

/// The pages from `first` up to, but not including, `end`.
struct PageRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  friend bool operator==(const PageRange&, const PageRange&) = default;
};

/// A temporary file that vanishes with this object. Its calls throw `io` on failure.
class SpillFile {
 public:
  virtual ~SpillFile() = default;

  /// Returns the offset at which the bytes now lie.
  virtual std::uint64_t append(std::string_view bytes) = 0;
  virtual std::string read(std::uint64_t offset, std::size_t size) = 0;
};

/// All that one worker's operators may ask of the world outside their serial plan.
/// Unless it says otherwise, a call may throw to stop the task; operators let every exception pass.
class ExecutionContext {
 public:
  virtual ~ExecutionContext() = default;

  virtual const Settings& settings() const = 0;

  /// This worker's instance of `node` and all below it, down to the consumer sides of exchanges.
  virtual OperatorPtr instantiate(const PlanNode& node) = 0;

  /// The values that enclosing loop joins have bound, by slot.
  virtual std::span<Value> parameters() = 0;

  /// This worker's next share of `all`, which is the same for every worker of the parallel scan. Shares ascend.
  virtual std::optional<PageRange> next_grant(NodeId scan, PageRange all) = 0;

  /// Comes before a scan touches pages, granted or not. This is where a read can be slow or fail.
  virtual void read_pages(NodeId scan, PageRange pages) = 0;

  /// Reports about so many rows' worth of work. Any loop that can run long without a batch passing between operators
  /// calls it, since this is where a cancel is noticed and virtual time passes.
  virtual void charge(std::uint64_t rows) = 0;

  /// Says that this worker has closed the build side of `join`, with its bitmap if the plan wants one. Never throws.
  virtual void report_build(NodeId join, std::shared_ptr<const Bitmap> bitmap) = 0;

  /// For a scan on the probe side of `join`, once it is open: a filter that passes every row which can match. May be
  /// null.
  virtual std::shared_ptr<const Bitmap> bitmap_of(NodeId join) = 0;

  /// This worker's even share of the memory grant for one sort, hash join, hash aggregate or window, in bytes.
  virtual std::uint64_t memory_share() const = 0;

  /// Reports the bytes that `node` holds now. It never throws when they are fewer than before.
  virtual void report_memory(NodeId node, std::uint64_t bytes) = 0;

  virtual std::unique_ptr<SpillFile> create_spill_file(NodeId node) = 0;

  /// Marks a rare path, so that tests can demand it. `label` is a string literal. Never throws.
  virtual void probe(const char* label) = 0;
};

/// Makes the operator for any node but an exchange. Its inputs come from `context.instantiate`.
/// The plan and the context outlive it.
OperatorPtr make_operator(const PlanNode& node, ExecutionContext& context);

}  // namespace reweave::engine
