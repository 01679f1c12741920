#pragma once

#include <reweave/sync.h>

#include <deque>
#include <optional>

namespace rs = reweave::sync;

/// Whom `close` wakes. Waking only one consumer is the bug that this example finds.
enum class Wake { one, all };

/// An ordinary blocking queue. Its only concession to testing is `rs::` in place of `std::`.
class Queue {
 public:
  void push(int item) {
    const rs::unique_lock lock(mutex_);
    items_.push_back(item);
    changed_.notify_one();
  }

  /// The next item, or nothing once the queue is closed and empty.
  std::optional<int> pop() {
    rs::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !items_.empty(); });
    if (items_.empty()) return std::nullopt;
    const int item = items_.front();
    items_.pop_front();
    return item;
  }

  void close(Wake wake) {
    const rs::unique_lock lock(mutex_);
    closed_ = true;
    wake == Wake::all ? changed_.notify_all() : changed_.notify_one();
  }

 private:
  rs::mutex mutex_{rs::Name("queue")};
  rs::condition_variable changed_{rs::Name("queue changed")};
  std::deque<int> items_;
  bool closed_ = false;
};
