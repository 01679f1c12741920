#include "props/harness/run/in_flight.h"

#include <reweave/sim/run.h>

namespace reweave::props {

Trace trace_so_far(Subject& subject, const Planned& planned) {
  Trace trace = subject.start_trace(planned);
  if (const sim::Schedule* schedule = sim::current_schedule()) {
    trace.schedule = *schedule;
    trace.schedule.complete = false;
  } else {
    trace.scheduler = Scheduler::os_threads;
  }
  return trace;
}

}  // namespace reweave::props
