// Relacy redefines `new`, `delete` and much else, so it has a translation unit to itself.

#include <sstream>
#include <stdexcept>

#include "bench/sim/workloads.h"

#include <relacy/relacy.hpp>

namespace reweave::bench {
namespace {

/// The count is a plain integer, as in our own version: Relacy is not charged for its race detector.
struct RelacyQueue : rl::test_suite<RelacyQueue, 2 * queue_sides> {
  void thread(unsigned index) {
    const bool produces = index < queue_sides;
    for (int item = 0; item < queue_items; ++item) {
      guard.lock($);
      while (size == (produces ? queue_capacity : 0)) (produces ? not_full : not_empty).wait(guard, $);
      size += produces ? 1 : -1;
      (produces ? not_empty : not_full).notify_one($);
      guard.unlock($);
    }
  }

  rl::mutex guard;
  rl::condition_variable not_full;
  rl::condition_variable not_empty;
  int size = 0;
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
