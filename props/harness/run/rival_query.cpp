#include "props/harness/run/rival_query.h"

#include <chrono>

namespace reweave::props {
namespace {

constexpr std::uint32_t more_than_any_pool_holds = 1U << 20;

}  // namespace

RivalQuery::RivalQuery(engine::WorkerPool& pool) : reservation_(pool.reserve(more_than_any_pool_holds)) {
  reservation_->acquire();
  reservation_->start(0, [] { sync::this_thread::sleep_for(std::chrono::microseconds(20)); });
}

RivalQuery::~RivalQuery() {
  if (client_.joinable()) client_.join();
}

void RivalQuery::leave_soon() {
  client_ = sync::thread(sync::Name("rival query"), [this] { reservation_.reset(); });
}

}  // namespace reweave::props
