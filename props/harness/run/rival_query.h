#pragma once

#include <reweave/sync.h>

#include <memory>

#include "engine/parallel/worker_pool.h"

namespace reweave::props {

/// Holds all of a pool, as a wide query does, so that the next query has to queue and then reuses a thread.
class RivalQuery {
 public:
  explicit RivalQuery(engine::WorkerPool& pool);
  RivalQuery(const RivalQuery&) = delete;
  RivalQuery& operator=(const RivalQuery&) = delete;
  ~RivalQuery();

  /// Gives the pool back from another thread, once its work is done. Otherwise it holds on until it is destroyed.
  void leave_soon();

 private:
  std::unique_ptr<engine::Reservation> reservation_;
  sync::thread client_;
};

}  // namespace reweave::props
