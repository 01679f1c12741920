#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/data/order.h"

namespace reweave::engine {

/// Merges sorted streams of batches into one. Rows that tie come out in the order of their sources.
///
/// It asks a source for a batch only when no row can be output without it, and never while it holds rows that it could
/// return. So a source may block.
class Merge {
 public:
  /// The next batch of a source, which is not empty, or nothing at its end, after which it is not asked again.
  using Pull = std::function<std::optional<Batch>(std::uint32_t source)>;

  /// `keys` outlives the merge.
  Merge(std::uint32_t sources, std::span<const SortKey> keys, std::uint32_t batch_rows, Pull pull)
      : sources_(sources), keys_(keys), batch_rows_(batch_rows), pull_(std::move(pull)) {}

  /// From 1 to `batch_rows` rows, or nothing at the end. Not to be called again after a pull has thrown.
  std::optional<Batch> next();

 private:
  struct Cursor {
    Batch batch;
    std::uint32_t row = 0;
    /// The order codes of the first key, which settle most comparisons.
    std::vector<std::uint64_t> codes;
  };

  struct Run {
    std::uint32_t source;
    std::uint32_t first;
    std::uint32_t count;
  };

  bool refill(std::uint32_t source);
  void start();
  bool precedes(std::uint32_t source, std::uint32_t row, std::uint32_t other) const;
  std::size_t earlier_child(std::size_t parent) const;
  void sift_down(std::size_t position);
  Batch copy_runs(std::uint32_t rows) const;
  Vector copy_column(std::size_t column, std::uint32_t rows) const;

  std::uint32_t sources_;
  std::span<const SortKey> keys_;
  std::uint32_t batch_rows_;
  Pull pull_;
  std::vector<Cursor> cursors_;
  /// The sources that have not ended, as a binary heap by their next rows. Between calls, the top one may be out of
  /// place or out of rows.
  std::vector<std::uint32_t> heap_;
  std::vector<Run> runs_;
};

}  // namespace reweave::engine
