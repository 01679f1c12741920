#include "engine/operators/sort/spilled_runs.h"

#include <algorithm>

namespace reweave::engine {

void SpilledRuns::add(const Batch& rows, Selection order) {
  row_bytes_ = std::max<std::uint64_t>(row_bytes_, rows.footprint() / rows.rows + sizeof(std::uint64_t));
  block_rows_ = workspace_.block_rows(workspace_.block_bytes(), row_bytes_);
  SpillQueue& run = runs_.emplace_back(workspace_.file());
  for (std::size_t first = 0; first < order.size(); first += block_rows_) {
    const Selection block = order.subspan(first, std::min<std::size_t>(block_rows_, order.size() - first));
    workspace_.context().charge(block.size());
    run.push(rows.gather(block));
  }
}

Merge SpilledRuns::merge(std::span<SpillQueue> runs) const {
  return {static_cast<std::uint32_t>(runs.size()), keys_, workspace_.batch_rows(),
          [runs, &context = workspace_.context()](std::uint32_t run) {
            std::optional<Batch> block = runs[run].pop();
            if (block) context.charge(block->rows);
            return block;
          }};
}

void SpilledRuns::merge_down_to(std::size_t fan_in) {
  while (runs_.size() > fan_in) {
    workspace_.context().probe("sort merges in several passes");
    std::vector<SpillQueue> longer;
    for (std::span<SpillQueue> left = runs_; !left.empty();) {
      const std::size_t count = std::min(fan_in, left.size());
      Merge merged = merge(left.first(count));
      SpillQueue& run = longer.emplace_back(workspace_.file());
      while (const std::optional<Batch> batch = merged.next()) {
        for (std::uint32_t first = 0; first < batch->rows; first += block_rows_) {
          run.push(batch->slice(first, std::min(block_rows_, batch->rows - first)));
        }
      }
      left = left.subspan(count);
    }
    runs_ = std::move(longer);
  }
}

std::optional<Batch> SpilledRuns::next() {
  if (!last_merge_) {
    constexpr std::uint64_t least_fan_in = 4;
    const std::uint64_t block_bytes = block_rows_ * row_bytes_;
    merge_down_to(std::max(workspace_.share() / 2 / block_bytes, least_fan_in));
    workspace_.hold(runs_.size() * block_bytes);
    last_merge_ = merge(runs_);
  }
  return last_merge_->next();
}

}  // namespace reweave::engine
