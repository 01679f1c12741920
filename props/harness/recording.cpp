#include "props/harness/recording.h"

#include <reweave/sim/run.h>

#include "props/harness/run/judge.h"
#include "props/trace/rows.h"

namespace reweave::props {

Recording::Recording(const Subject& subject, const Planned& planned)
    : prepared_(planned.prepared), profile_(prepared_), trace_(subject.start_trace(planned)) {}

std::exception_ptr Recording::execute(const BatchSink& sink) {
  engine::Execution execution(prepared_, {.observer = &profile_});
  std::exception_ptr exception;
  if (!sync::is_simulated()) expose(&execution);
  try {
    drain(execution, [&](const engine::Batch& batch) {
      add_to_digest(batch, output_);
      sink(batch);
    });
  } catch (const engine::Error& error) {
    if (is_always_a_failure(error)) failure_ = failure_of(error, execution.deadlock());
    exception = std::current_exception();
  } catch (const std::exception&) {
    // No replay would stop where the sink did.
    cut_short();
    exception = std::current_exception();
  }
  execution.close();
  expose(nullptr);
  used_threads_ = execution.used_threads();
  return exception;
}

void Recording::run(const BatchSink& sink) {
  {
    const std::lock_guard lock(mutex_);
    trace_.scheduler = Scheduler::os_threads;
  }
  std::exception_ptr exception;
  recorder_.run([&] { exception = execute(sink); });
  finish(recorder_.snapshot(), 0);
  if (exception) std::rethrow_exception(exception);
}

void Recording::simulate(sim::Strategy& strategy, const BatchSink& sink) {
  std::exception_ptr exception;
  sim::Outcome outcome = sim::run(strategy, [&] { exception = execute(sink); });
  if (outcome.failure) {
    failure_ = failure_of(*outcome.failure);
    const bool deadlocked = failure_->kind == FailureKind::deadlock;
    exception = std::make_exception_ptr(
        engine::Error(deadlocked ? engine::ErrorKind::deadlock : engine::ErrorKind::internal, failure_->message));
  }
  finish(std::move(outcome.schedule), outcome.preemptions);
  if (exception) std::rethrow_exception(exception);
}

void Recording::finish(sim::Schedule schedule, std::uint32_t preemptions) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(closed_, true)) return;
  trace_.schedule = std::move(schedule);
  trace_.preemptions = preemptions;
  trace_.output = output_;
  trace_.failure = failure_;
  if (failure_) trace_.verdict = Verdict::fail;
  trace_.rows_by_thread.resize(prepared_.plan().node_count);
  for (engine::NodeId node = 0; node < prepared_.plan().node_count; ++node) {
    for (const engine::ThreadCounters& thread : profile_.threads(node))
      trace_.rows_by_thread[node].push_back(thread.rows);
  }
}

void Recording::cut_short() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(closed_, true)) return;
  const sim::Schedule* simulated = sim::current_schedule();
  trace_.schedule = simulated != nullptr ? *simulated : recorder_.snapshot();
  trace_.schedule.complete = false;
}

void Recording::expose(engine::Execution* execution) {
  const std::lock_guard lock(cancelling_);
  execution_ = execution;
  if (cancelled_ && execution_ != nullptr) execution_->cancel();
}

void Recording::cancel() {
  cut_short();
  const std::lock_guard lock(cancelling_);
  cancelled_ = true;
  if (execution_ != nullptr) execution_->cancel();
}

Trace Recording::trace() const {
  const std::lock_guard lock(mutex_);
  Trace trace = trace_;
  if (!closed_) trace.schedule = recorder_.snapshot();
  return trace;
}

}  // namespace reweave::props
