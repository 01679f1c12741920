// Relacy redefines `new`, `delete` and much else, so it has a translation unit to itself.

#include <sstream>
#include <stdexcept>

#include "bench/sim/workloads.h"

#include <relacy/relacy.hpp>

namespace reweave::bench {
namespace {

struct RelacyQueue : rl::test_suite<RelacyQueue, 2 * queue_sides> {
  void thread(unsigned index) { index < queue_sides ? produce() : consume(); }
  void after() const { RL_ASSERT(total == queue_total); }

  void produce() {
    for (int item = 0; item < queue_items; ++item) {
      guard.lock($);
      while (ring.full()) not_full.wait(guard, $);
      ring.push(item);
      not_empty.notify_one($);
      guard.unlock($);
    }
  }

  void consume() {
    for (int item = 0; item < queue_items; ++item) {
      guard.lock($);
      while (ring.empty()) not_empty.wait(guard, $);
      total += ring.pop();
      not_full.notify_one($);
      guard.unlock($);
    }
  }

  rl::mutex guard;
  rl::condition_variable not_full;
  rl::condition_variable not_empty;
  Ring ring;
  int total = 0;
};

}  // namespace

void run_queue_under_relacy(std::uint64_t schedules) {
  std::ostringstream output;
  rl::test_params params;
  params.iteration_count = schedules;
  params.execution_depth_limit = 100'000;
  params.output_stream = params.progress_stream = &output;
  if (!rl::simulate<RelacyQueue>(params)) throw std::runtime_error(output.str());
}

}  // namespace reweave::bench
