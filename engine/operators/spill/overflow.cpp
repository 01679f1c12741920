#include "engine/operators/spill/overflow.h"

namespace reweave::engine {

void Overflow::put_off(const Batch& batch) {
  if (!partitioner_) partitioner_.emplace(workspace_, keys_, depth(), sharers_);
  partitioner_->add(batch);
}

void Overflow::put_off_unknown(const Batch& batch, Selection ids) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < batch.rows; ++row) {
    if (ids[row] == no_row) rows.push_back(row);
  }
  if (!rows.empty()) put_off(rows.size() == batch.rows ? batch : batch.gather(rows));
}

bool Overflow::next_pass() {
  if (partitioner_) {
    for (SpillQueue& rows : std::move(*partitioner_).finish()) {
      if (!rows.empty()) waiting_.push_back({.rows = std::move(rows), .depth = depth() + 1});
    }
    partitioner_.reset();
  }
  current_.reset();
  if (waiting_.empty()) return false;
  current_ = std::move(waiting_.back());
  waiting_.pop_back();
  return true;
}

}  // namespace reweave::engine
