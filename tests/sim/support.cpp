#include "tests/sim/support.h"

namespace reweave::sim::test {

std::string Pipeline::operator()() const {
  sync::mutex guard;
  sync::mutex extra;
  sync::condition_variable not_full;
  sync::condition_variable not_empty;
  std::deque<int> queue;
  std::string log;
  const auto pass_extra_lock = [&] {
    if (extra_lock) const std::lock_guard lock(extra);
  };
  const auto send = [&](int item) {
    std::unique_lock lock(guard);
    not_full.wait(lock, [&] { return queue.size() < 2; });
    pass_extra_lock();
    queue.push_back(item);
    sync::mark("send", item);
    lock.unlock();
    not_empty.notify_one();
  };
  const auto receive = [&](int consumer) {
    std::unique_lock lock(guard);
    not_empty.wait(lock, [&] { return !queue.empty(); });
    const int item = queue.front();
    queue.pop_front();
    log += std::to_string(consumer) + ":" + std::to_string(item) + " ";
    not_full.notify_one();
    if (marks_outside_lock) lock.unlock();
    sync::mark("receive", item);
  };
  on_threads(5, [&](int index) {
    const bool produces = index < 3;
    sync::this_thread::set_name(Name(produces ? "producer {}" : "consumer {}", index));
    for (int item = 0; item < (produces ? items : items * 3 / 2); ++item) {
      pass_extra_lock();
      produces ? send(index * 1'000 + item * 10 + static_cast<int>(sync::choose("variant", 3))) : receive(index);
    }
  });
  return log;
}

}  // namespace reweave::sim::test
