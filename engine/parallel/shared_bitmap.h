#pragma once

#include <reweave/sync.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace reweave::engine {

class Bitmap;

/// Carries the bitmaps of one hash join's workers to scans in other branches. Any worker may call it.
class SharedBitmap {
 public:
  void contribute(std::uint32_t worker, std::shared_ptr<const Bitmap> part);

  /// The union of the parts. A scan on the probe side starts only after every worker that wants rows has contributed.
  std::shared_ptr<const Bitmap> united();

 private:
  sync::mutex mutex_{sync::Name{"a bitmap's lock"}};
  std::vector<std::shared_ptr<const Bitmap>> parts_;
  std::shared_ptr<const Bitmap> united_;
};

}  // namespace reweave::engine
