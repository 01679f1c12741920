#include "engine/operators/spill/spill_queue.h"

#include "engine/data/bytes.h"
#include "engine/operators/context.h"

namespace reweave::engine {

void SpillQueue::push(const Batch& batch) {
  std::string bytes;
  serialize(batch, bytes);
  blocks_.push_back({.offset = file_->append(bytes), .size = bytes.size()});
  rows_ += batch.rows;
}

std::optional<Batch> SpillQueue::pop() {
  if (empty()) return std::nullopt;
  const std::string bytes = file_->read(blocks_[next_].offset, blocks_[next_].size);
  std::string_view unread = bytes;
  Batch batch = deserialize(unread);
  rows_ -= batch.rows;
  if (++next_ == blocks_.size()) *this = SpillQueue(*file_);
  return batch;
}

}  // namespace reweave::engine
