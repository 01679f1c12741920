#include "props/harness/search/hang_watch.h"

#include <ctime>
#include <future>
#include <thread>

namespace reweave::props {

bool finishes(std::function<void()> work, std::chrono::milliseconds patience) {
  // Counting looks rather than time means that a process which was suspended is not taken for hung.
  constexpr int idle_looks_for_a_hang = 10;
  constexpr std::clock_t cost_of_a_look = CLOCKS_PER_SEC / 1000;
  std::packaged_task<void()> task(std::move(work));
  std::future<void> result = task.get_future();
  std::thread thread(std::move(task));
  for (int idle_looks = 0; idle_looks < idle_looks_for_a_hang;) {
    const std::clock_t before = std::clock();
    if (result.wait_for(patience / idle_looks_for_a_hang) == std::future_status::ready) {
      thread.join();
      result.get();
      return true;
    }
    idle_looks = std::clock() - before < cost_of_a_look ? idle_looks + 1 : 0;
  }
  thread.detach();
  return false;
}

}  // namespace reweave::props
