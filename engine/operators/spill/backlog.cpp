#include "engine/operators/spill/backlog.h"

#include "engine/operators/table/row_store.h"

namespace reweave::engine {

void Backlog::push(Batch batch) {
  const std::uint64_t bytes = cost_of_keeping(batch);
  if ((!spilled_ || spilled_->empty()) && (held_.empty() || bytes_ + bytes <= workspace_.share())) {
    bytes_ += bytes;
    held_.push_back(std::move(batch));
    return;
  }
  if (!spilled_) {
    workspace_.context().probe("waiting rows spill");
    spilled_.emplace(workspace_.file());
  }
  spilled_->push(batch);
}

std::optional<Batch> Backlog::pop() {
  if (held_.empty()) return spilled_ ? spilled_->pop() : std::nullopt;
  Batch batch = std::move(held_.front());
  held_.pop_front();
  bytes_ -= cost_of_keeping(batch);
  return batch;
}

}  // namespace reweave::engine
