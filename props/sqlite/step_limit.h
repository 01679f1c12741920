#pragma once

#include <sqlite3.h>

#include <cstdint>

#include "props/sqlite/connection.h"

namespace reweave::props {

/// While it lives, SQLite interrupts its statements once they have taken `steps` in all. 0 sets no limit.
class StepLimit {
 public:
  StepLimit(const Connection& connection, std::uint64_t steps)
      : handle_(steps > 0 ? connection.handle() : nullptr), periods_(steps / period) {
    const auto count_period = [](void* self) { return static_cast<int>(static_cast<StepLimit*>(self)->spend()); };
    if (handle_ != nullptr) sqlite3_progress_handler(handle_, period, count_period, this);
  }

  StepLimit(const StepLimit&) = delete;
  StepLimit& operator=(const StepLimit&) = delete;

  ~StepLimit() {
    if (handle_ != nullptr) sqlite3_progress_handler(handle_, 0, nullptr, nullptr);
  }

  bool is_spent() const { return periods_spent_ > periods_; }

 private:
  static constexpr int period = 1000;

  bool spend() { return ++periods_spent_ > periods_; }

  sqlite3* handle_;
  std::uint64_t periods_;
  std::uint64_t periods_spent_ = 0;
};

}  // namespace reweave::props
