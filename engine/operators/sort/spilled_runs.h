#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/operators/sort/merge.h"
#include "engine/operators/spill/spill_queue.h"
#include "engine/operators/spill/workspace.h"

namespace reweave::engine {

/// The sorted runs of an external sort. Rows that tie come back in the order of their runs.
class SpilledRuns {
 public:
  SpilledRuns(Workspace& workspace, std::span<const SortKey> keys) : workspace_(workspace), keys_(keys) {}

  bool empty() const { return runs_.empty(); }

  /// Writes a run: some of `rows`, in `order`.
  void add(const Batch& rows, Selection order);

  /// The next rows of all the runs merged. The first call merges runs until few enough are left to read at once.
  std::optional<Batch> next();

 private:
  Merge merge(std::span<SpillQueue> runs) const;
  void merge_down_to(std::size_t fan_in);

  Workspace& workspace_;
  std::span<const SortKey> keys_;
  std::vector<SpillQueue> runs_;
  /// In the run with the widest rows.
  std::uint64_t row_bytes_ = 0;
  std::uint32_t block_rows_ = 0;
  std::optional<Merge> last_merge_;
};

}  // namespace reweave::engine
