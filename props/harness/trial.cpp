#include "props/harness/trial.h"

#include <reweave/sim/replay.h>
#include <reweave/sync.h>

#include <atomic>
#include <format>
#include "engine/run/execution.h"
#include "props/harness/checkers/invariants.h"
#include "props/harness/run/diagnosis.h"
#include "props/harness/run/fault_injector.h"
#include "props/harness/run/judge.h"
#include "props/harness/run/rival_query.h"
#include "props/trace/rows.h"

namespace reweave::props {
namespace {

/// The events that decide which rows go where. Waits, by contrast, come and go with the engine's inner workings.
sim::Schedule essence_of(const sim::Schedule& schedule) {
  using engine::EventKind;
  sim::Schedule essence{.complete = schedule.complete};
  for (const sim::Event& event : schedule.events) {
    const std::optional<EventKind> kind = engine::event_kind_of(event.label);
    if (event.kind == sim::Event::Kind::choice || event.label == std::string_view(fault_label) ||
        kind == EventKind::grant || kind == EventKind::send || kind == EventKind::receive) {
      essence.events.push_back(event);
    }
  }
  return essence;
}

bool has_struck(const sim::Schedule& schedule) {
  return std::ranges::any_of(schedule.events,
                             [](const sim::Event& event) { return event.label == std::string_view(fault_label); });
}

/// Whether a fault strikes at a step, and so somewhere else once the steps change.
bool is_tied_to_steps(const std::optional<Fault>& fault) {
  return fault && std::holds_alternative<FromStep>(fault->when);
}

}  // namespace

/// The client of the query, and the observer of its runs.
class Trial::State final : engine::Observer {
 public:
  State(Subject& subject, const Planned& planned, engine::Observer* watcher)
      : subject_(subject),
        planned_(planned),
        oracle_(subject.sql().empty() ? nullptr : &subject.oracle()),
        watcher_(watcher),
        invariants_(planned.prepared),
        injector_(planned.prepared) {}

  sim::RunOptions& run_options() { return run_options_; }
  bool is_generated() const { return subject_.provenance() == Provenance::generated; }
  const FaultInjector& injector() const { return injector_; }
  std::span<const Row> rows() const { return rows_; }

  /// One run, on the pool's threads or, without one, under the scheduler.
  void run(const std::optional<Fault>& fault, engine::WorkerPool* pool) {
    on_threads_ = pool != nullptr;
    batches_.clear();
    rows_of_work_ = 0;
    error_.reset();
    invariants_.start_run();
    injector_.start_run(fault);
    if (planned_.prepared.reserved_threads() == 0 || !injector_.meets_rival()) return run_query(pool);
    std::optional<engine::WorkerPool> simulated_pool;
    if (!on_threads_) pool = &simulated_pool.emplace(1);
    RivalQuery rival(*pool);
    if (fault->kind == FaultKind::busy_pool) rival.leave_soon();
    run_query(pool);
  }

  Judgement judge_last_run(const sim::Outcome& outcome) {
    assign_rows(batches_, rows_);
    if (outcome.divergence && !outcome.failure) return Inconclusive{outcome.divergence->reason, ""};
    const Ending ending = outcome.failure ? Ending::abandoned : (error_ ? Ending::error : Ending::clean);
    Evidence evidence{.abandoned_for = outcome.failure ? &*outcome.failure : nullptr,
                      .error = error_ ? &*error_ : nullptr,
                      .waits = waits_,
                      .violation = invariants_.finish_run(ending, open_files_),
                      .rows = rows_};
    if (const std::optional<Fault> struck = injector_.struck()) evidence.fault = struck->kind;
    return judge(evidence, oracle_);
  }

  CheckedRun conclude(sim::Outcome outcome, const std::optional<Fault>& fault) {
    Judgement judgement = judge_last_run(outcome);
    const std::uint64_t length = on_threads_ ? injector_.events() : outcome.steps();
    const std::optional<Fault> struck = injector_.struck();
    return {std::move(judgement),    std::move(outcome), length,
            struck ? struck : fault, struck.has_value(), rows_of_work_};
  }

  OutputDigest output() const {
    OutputDigest digest;
    for (const engine::Batch& batch : batches_) add_to_digest(batch, digest);
    return digest;
  }

  Trace trace(const CheckedRun& run) const {
    Trace trace = subject_.start_trace(planned_);
    // A fault that never struck is left out, unless its thread has a part in the schedule.
    if (run.struck || (run.fault && run.fault->kind == FaultKind::cancel)) trace.fault = run.fault;
    trace.scheduler = on_threads_ ? Scheduler::os_threads : Scheduler::simulator;
    if (!on_threads_) trace.schedule = run.outcome.schedule;
    trace.preemptions = run.outcome.preemptions;
    trace.output = output();
    for (engine::NodeId node = 0; node < planned_.prepared.plan().node_count; ++node) {
      std::vector<std::uint64_t>& threads = trace.rows_by_thread.emplace_back();
      for (const Flow& flow : invariants_.flows().of(node)) threads.push_back(flow.rows);
    }
    trace.verdict = verdict_of(run.judgement);
    if (const Failure* failure = run.failure()) trace.failure = *failure;
    if (trace.failure && trace.failure->kind == FailureKind::wrong_rows) {
      trace.failure->blame = find_blame(subject_, planned_, *trace.failure->rows, trace.fault);
    }
    return trace;
  }

 private:
  void run_query(engine::WorkerPool* pool) {
    engine::Execution execution(planned_.prepared, {.pool = pool, .environment = &injector_, .observer = this});
    sync::thread canceller;
    if (injector_.needs_canceller()) {
      canceller = sync::thread(sync::Name("canceller"), [&] {
        if (!injector_.await_cancel()) return;
        execution.cancel();
        invariants_.on_cancel();
      });
    }
    read_result(execution);
    open_files_ = injector_.open_files();
    injector_.end_run();
    if (canceller.joinable()) canceller.join();
  }

  void read_result(engine::Execution& execution) {
    try {
      while (true) {
        // Asking once more after a close brings out any error that the close met.
        if (injector_.should_close()) execution.close();
        std::optional<engine::Batch> batch = execution.next();
        if (!batch) return;
        batches_.push_back(std::move(*batch));
      }
    } catch (const engine::Error& error) {
      error_ = error;
      waits_ = execution.deadlock();
    }
  }

  void on_event(engine::TaskId task, const engine::Event& event) override {
    if (on_threads_) injector_.count_event();
    invariants_.on_event(task, event);
    if (watcher_ != nullptr) watcher_->on_event(task, event);
  }

  void on_open(engine::TaskId task, const engine::PlanNode& node) override {
    invariants_.on_open(task, node);
    if (watcher_ != nullptr) watcher_->on_open(task, node);
  }

  void on_batch(engine::TaskId task, const engine::PlanNode& node, const engine::Batch& output) override {
    invariants_.on_batch(task, node, output);
    if (watcher_ != nullptr) watcher_->on_batch(task, node, output);
  }

  void on_end(engine::TaskId task, const engine::PlanNode& node) override {
    invariants_.on_end(task, node);
    if (watcher_ != nullptr) watcher_->on_end(task, node);
  }

  void on_memory(engine::TaskId task, engine::NodeId node, std::uint64_t bytes) override {
    invariants_.on_memory(task, node, bytes);
    if (watcher_ != nullptr) watcher_->on_memory(task, node, bytes);
  }

  // Relaxed, so that it orders nothing and hides no race.
  void on_work(engine::TaskId /*task*/, std::uint64_t rows) override {
    rows_of_work_.fetch_add(rows, std::memory_order_relaxed);
  }

  Subject& subject_;
  const Planned& planned_;
  Oracle* oracle_;
  engine::Observer* watcher_;
  sim::RunOptions run_options_;
  Invariants invariants_;
  FaultInjector injector_;

  // Of the last run.
  bool on_threads_ = false;
  std::vector<engine::Batch> batches_;
  std::vector<Row> rows_;
  std::optional<engine::Error> error_;
  std::vector<engine::WaitEdge> waits_;
  std::int32_t open_files_ = 0;
  std::atomic<std::uint64_t> rows_of_work_ = 0;
};

Verdict verdict_of(const Judgement& judgement) {
  if (std::holds_alternative<Passed>(judgement)) return Verdict::pass;
  return std::holds_alternative<Failure>(judgement) ? Verdict::fail : Verdict::inconclusive;
}

Trial::Trial(Subject& subject, const Planned& planned, engine::Observer* watcher)
    : state_(std::make_unique<State>(subject, planned, watcher)) {}

Trial::~Trial() = default;

CheckedRun Trial::drive(const Driver& driver, const std::optional<Fault>& fault) {
  return state_->conclude(driver([&] { state_->run(fault, nullptr); }, state_->run_options()), fault);
}

CheckedRun Trial::simulate(sim::Strategy& strategy, const std::optional<Fault>& fault) {
  const auto run = [&](const sim::Body& body, sim::RunOptions options) {
    // A generated case is meant to be small. A longer run of one can take minutes under a sanitizer.
    if (state_->is_generated()) options.max_steps = 300'000;
    return sim::run(strategy, body, options);
  };
  return drive(run, fault);
}

CheckedRun Trial::replay(const sim::Schedule& schedule, const std::optional<Fault>& fault) {
  return drive([&](const auto& body, const auto& options) { return sim::replay(schedule, body, options); }, fault);
}

CheckedRun Trial::follow(const sim::Schedule& schedule, const std::optional<Fault>& fault) {
  std::optional<Fault> loose = fault;
  if (is_tied_to_steps(fault) && !has_struck(schedule)) {
    loose.reset();
  } else if (fault && fault->kind == FaultKind::cancel) {
    loose->when = AtChance{};
  }
  const auto guided_by = [&](const sim::Schedule& guide) {
    return drive([&](const auto& body, const auto& options) { return sim::replay_guided(guide, body, options); },
                 loose);
  };
  CheckedRun run = guided_by(schedule);
  return run.outcome.divergence ? guided_by(essence_of(schedule)) : run;
}

void Trial::set_breakpoint(sim::Breakpoint breakpoint) { state_->run_options().breakpoint = std::move(breakpoint); }

CheckedRun Trial::simulate_twice(sim::Strategy& strategy, const std::optional<Fault>& fault) {
  CheckedRun first = simulate(strategy, fault);
  if (first.failure() != nullptr || first.outcome.failure) return first;
  const OutputDigest first_output = output();
  CheckedRun second = replay(first.outcome.schedule, first.fault);
  if (const auto& divergence = second.outcome.divergence) {
    first.judgement = make_failure(
        FailureKind::nondeterminism,
        std::format("one schedule gave two different runs\nat step {}: {}", divergence->step, divergence->reason));
  } else if (output() != first_output) {
    first.judgement = make_failure(FailureKind::nondeterminism, "one schedule gave two different results");
  } else if (second.failure() != nullptr) {
    return second;
  }
  return first;
}

CheckedRun Trial::run_on_threads(engine::WorkerPool& pool, const std::optional<Fault>& fault) {
  state_->run(fault, &pool);
  return state_->conclude({}, fault);
}

CheckedRun Trial::shrink(const CheckedRun& failing) {
  const auto fails_alike = [kind = failing.failure()->kind](const Judgement& judgement) {
    const auto* failure = std::get_if<Failure>(&judgement);
    return failure != nullptr && failure->kind == kind;
  };
  CheckedRun start = is_tied_to_steps(failing.fault) ? follow(failing.outcome.schedule, failing.fault) : failing;
  if (!fails_alike(start.judgement)) start = failing;
  CheckedRun shrunk = drive(
      [&](const sim::Body& body, const sim::RunOptions& options) {
        return sim::shrink(start.outcome.schedule, body,
                           [&](const sim::Outcome& outcome) { return fails_alike(state_->judge_last_run(outcome)); },
                           {.max_total_steps = 3'000'000, .run = options});
      },
      start.fault);
  if (fails_alike(shrunk.judgement) && !shrunk.outcome.divergence) return shrunk;
  // ThreadSanitizer, for one, reports a race only once. The run is made again so that it is the last.
  replay(failing.outcome.schedule, failing.fault);
  return failing;
}

std::vector<FaultKind> Trial::possible_faults() const { return state_->injector().possible_faults(); }

std::span<const Row> Trial::rows() const { return state_->rows(); }

OutputDigest Trial::output() const { return state_->output(); }

Trace Trial::trace(const CheckedRun& run) const { return state_->trace(run); }

}  // namespace reweave::props
