#include "engine/parallel/shared_bitmap.h"

#include <mutex>

#include "engine/operators/bitmap.h"

namespace reweave::engine {

void SharedBitmap::contribute(std::uint32_t worker, std::shared_ptr<const Bitmap> part) {
  const std::lock_guard lock(mutex_);
  if (parts_.size() <= worker) parts_.resize(worker + 1);
  parts_[worker] = std::move(part);
}

std::shared_ptr<const Bitmap> SharedBitmap::united() {
  const std::lock_guard lock(mutex_);
  if (!united_) united_ = Bitmap::unite(parts_);
  return united_;
}

}  // namespace reweave::engine
