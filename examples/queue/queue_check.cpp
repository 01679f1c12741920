#include <reweave/sim.h>

#include <iostream>

#include "queue.h"

namespace sim = reweave::sim;

namespace {

void drain_with_two_consumers(Wake wake) {
  Queue queue;
  rs::atomic<int> total{0};
  const auto consume = [&] {
    while (const auto item = queue.pop()) total.fetch_add(*item);
  };
  rs::thread first(rs::Name("consumer {}", 1), consume);
  rs::thread second(rs::Name("consumer {}", 2), consume);
  queue.push(7);
  queue.close(wake);
  first.join();
  second.join();
  sim::require(total.load() == 7, "the item was lost or doubled");
}

}  // namespace

int main() {
  const sim::Result buggy = sim::explore({.schedules = 10'000}, [] { drain_with_two_consumers(Wake::one); });
  std::cout << buggy << '\n';

  const sim::Result fixed =
      sim::explore({.schedules = 1'000'000, .strategy = "exhaustive"}, [] { drain_with_two_consumers(Wake::all); });
  std::cout << fixed << '\n';

  drain_with_two_consumers(Wake::all);  // The same code, on OS threads.
  return buggy.failure && !fixed.failure && fixed.coverage == sim::Coverage::complete ? 0 : 1;
}
