#include "engine/operators/spill/workspace.h"

#include <algorithm>

namespace reweave::engine {

SpillFile& Workspace::file() {
  if (!file_) file_ = context_.create_spill_file(node_);
  return *file_;
}

std::uint64_t Workspace::block_bytes() const {
  constexpr std::uint64_t blocks_per_share = 128;
  return share() / blocks_per_share;
}

std::uint32_t Workspace::block_rows(std::uint64_t block_bytes, std::uint64_t row_bytes) const {
  constexpr std::uint32_t most_blocks_per_batch = 64;
  const std::uint64_t fewest = std::max(batch_rows_ / most_blocks_per_batch, 1U);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(block_bytes / (row_bytes + 1), fewest, batch_rows_));
}

}  // namespace reweave::engine
