#include "engine/operators/spill/partitioner.h"

namespace reweave::engine {
namespace {

constexpr std::size_t fan_out = 16;

}  // namespace

Partitioner::Partitioner(Workspace& workspace, std::span<const Key> keys, std::uint32_t depth, std::size_t sharers)
    : workspace_(workspace),
      keys_(keys),
      depth_(depth),
      block_bytes_(workspace.block_bytes() / sharers),
      queues_(fan_out, SpillQueue(workspace.file())),
      buffers_(fan_out) {}

void Partitioner::add(const Batch& batch) {
  if (batch.rows == 0) return;
  workspace_.context().charge(batch.rows);
  hashes_.resize(batch.rows);
  hash_rows(batch, keys_, hashes_.data());
  for (std::uint32_t row = 0; row < batch.rows; ++row) {
    const std::uint64_t salted = hash_integer(static_cast<std::int64_t>(hashes_[row] + depth_));
    buffers_[salted % fan_out].selection.push_back(row);
  }
  const std::uint32_t block_rows = workspace_.block_rows(block_bytes_, batch.footprint() / batch.rows);
  for (std::size_t partition = 0; partition < fan_out; ++partition) {
    auto& [rows, selection] = buffers_[partition];
    for (Selection left = selection; !left.empty();) {
      if (rows.rows() >= block_rows) flush(partition);
      const std::size_t count = std::min<std::size_t>(left.size(), block_rows - rows.rows());
      rows.append(batch, left.first(count));
      left = left.subspan(count);
    }
    selection.clear();
  }
}

void Partitioner::flush(std::size_t partition) {
  BatchBuilder& rows = buffers_[partition].rows;
  if (rows.rows() > 0) queues_[partition].push(rows.take());
}

std::vector<SpillQueue> Partitioner::finish() && {
  for (std::size_t partition = 0; partition < fan_out; ++partition) flush(partition);
  return std::move(queues_);
}

}  // namespace reweave::engine
