#include "props/shrink/shrink.h"

#include <algorithm>

#include "props/crash/isolation.h"
#include "props/harness/replay.h"
#include "props/harness/run/judge.h"
#include "props/harness/trial.h"
#include "props/shrink/reduce.h"

namespace reweave::props {
namespace {

using Clock = std::chrono::steady_clock;

/// A search for the failure in a cut case gets this many times the schedules that the uncut case needs.
constexpr std::uint64_t first_effort = 3;
constexpr std::uint64_t last_effort = 24;
constexpr std::uint64_t most_schedules = 20'000;

Case spell_out(const Trace& trace) {
  if (std::holds_alternative<Database>(trace.database)) return case_of(trace);
  Subject subject(trace);
  if (trace.plan.empty()) return {subject.read_tables(nullptr), trace.sql, trace.settings};
  const Planned planned = subject.plan_of(trace);
  return {subject.read_tables(&planned.prepared.plan()), trace.sql, trace.settings};
}

/// A smaller case has fewer chances for a fault, so most tries place it earlier.
Fault moved_earlier(Fault fault, Choices& dice) {
  if (auto* from = std::get_if<FromStep>(&fault.when)) from->step = dice.below(from->step + 1);
  if (auto* at = std::get_if<AtChance>(&fault.when)) at->chance = dice.below(at->chance + 1);
  return fault;
}

bool ends_the_process(const Trace& trace) {
  return trace.failure && (trace.failure->kind == FailureKind::crash || trace.failure->kind == FailureKind::timeout);
}

class Shrinker {
 public:
  Shrinker(Trace failing, const ShrinkOptions& options)
      : best_(std::move(failing)), options_(options), deadline_(Clock::now() + options.time) {}

  std::optional<Trace> run() && {
    Candidate candidate{spell_out(best_), best_.recipe.decisions};
    operators_ = measure(best_).operators;
    const Reducer reducer{[this](const Candidate& cut) { return adopt(cut); }, [this] { return proceed(); }};
    if (ends_the_process(best_)) {
      // Each measure of it, and each step towards a simpler schedule, would cost a process.
      schedules_ = last_effort;
      if (!adopt(candidate)) return std::nullopt;
      reduce(std::move(candidate), reducer);
      return std::move(best_);
    }
    for (const std::uint64_t effort : {first_effort, last_effort}) {
      const std::uint64_t needed = schedules_to_fail();
      // Where every schedule fails, more of them would show nothing new.
      if (effort == last_effort && needed == 1) break;
      schedules_ = std::min(effort * needed, most_schedules);
      candidate = reduce(std::move(candidate), reducer);
    }
    simplify_schedule();
    return std::move(best_);
  }

 private:
  bool proceed() const { return Clock::now() < deadline_ && (!options_.proceed || options_.proceed(best_)); }

  /// An error's kind says too little: a cut may well bring about another error.
  bool is_same(const Failure& failure) const {
    const Failure& wanted = *best_.failure;
    const bool is_error = wanted.kind == FailureKind::internal_error || wanted.kind == FailureKind::unexpected_error;
    return failure.kind == wanted.kind && (!is_error || failure.signature == wanted.signature);
  }

  /// Runs fresh schedules until one fails in the same way, and counts them off `budget`.
  std::optional<Trace> search(Subject& subject, const Planned& planned, std::uint64_t& budget) {
    Trial trial(subject, planned);
    const auto strategy = sim::make_strategy("portfolio", dice_.seed());
    // Without workers there is one schedule.
    if (planned.prepared.task_count() == 0 && !best_.fault) budget = std::min<std::uint64_t>(budget, 1);
    for (; budget > 0 && proceed(); --budget) {
      fault_ = best_.fault && budget % 4 != 0 ? moved_earlier(*best_.fault, dice_) : best_.fault;
      const bool twice = best_.failure->kind == FailureKind::nondeterminism;
      const CheckedRun run = twice ? trial.simulate_twice(*strategy, fault_) : trial.simulate(*strategy, fault_);
      if (run.failure() != nullptr && is_same(*run.failure())) return trial.trace(run);
    }
    return std::nullopt;
  }

  /// How many fresh schedules of the best case it takes to fail, on average.
  std::uint64_t schedules_to_fail() {
    if (best_.plan.empty()) return 1;
    constexpr std::uint64_t samples = 4;
    constexpr std::uint64_t most_for_a_sample = 250;
    Subject subject(best_);
    const Planned planned = subject.plan_of(best_);
    std::uint64_t spent = 0;
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
      std::uint64_t budget = planned.prepared.task_count() == 0 ? 1 : most_for_a_sample;
      const std::uint64_t given = budget;
      search(subject, planned, budget);
      spent += given - budget + 1;
    }
    return (spent + samples - 1) / samples;
  }

  /// Shrinking a schedule ends in a local minimum, so it starts from several.
  void simplify_schedule() {
    constexpr int fresh_starts = 16;
    best_ = shrink_schedule(best_).value_or(best_);
    if (best_.preemptions == 0) return;
    Subject subject(best_);
    const Planned planned = subject.plan_of(best_);
    for (int start = 0; start < fresh_starts && best_.preemptions > 0; ++start) {
      std::uint64_t budget = schedules_;
      std::optional<Trace> other = search(subject, planned, budget);
      if (other) other = shrink_schedule(*other);
      if (other && other->preemptions < best_.preemptions) best_ = std::move(*other);
    }
  }

  std::optional<Trace> find_failure(Subject& subject, const Planned& planned) {
    if (!best_.schedule.steps.empty()) {
      fault_ = best_.fault;
      NearbySearch nearby = search_nearby(best_, subject, planned, 1 + (schedules_ / 4), dice_.seed());
      if (nearby.finding && is_same(*nearby.finding->failure)) return std::move(nearby.finding);
    }
    std::uint64_t budget = schedules_;
    return search(subject, planned, budget);
  }

  /// Makes the cut case the best one, if it fails.
  bool adopt(const Candidate& cut) {
    constexpr std::chrono::seconds as_good_as_endless(5);
    std::optional<Trace> failing =
        ends_the_process(best_)
            ? trace_of_death([&] { try_cut(cut); }, [this] { return in_flight(); }, as_good_as_endless)
            : try_cut(cut);
    if (!failing || !is_same(*failing->failure)) return false;
    best_ = std::move(*failing);
    operators_ = measure(best_).operators;
    return true;
  }

  std::optional<Trace> try_cut(const Candidate& cut) try {
    const bool is_given = best_.recipe.kind == Recipe::Kind::given;
    const bool is_new_query = cut.spelled_out.sql != best_.sql;
    if (is_new_query && (is_given || !is_affordable(cut.spelled_out))) return std::nullopt;
    Subject subject(cut.spelled_out, best_.provenance);
    const engine::Settings settings = subject.settings();
    const Recipe recipe{best_.recipe.kind, cut.decisions};
    if (!subject.sql().empty() && subject.oracle().unanswered()) return std::nullopt;
    start_trace_ = [&] { return subject.start_trace(settings, recipe); };
    if (best_.plan.empty()) return fail_to_plan(subject, settings, recipe);

    const Planned planned = is_given ? subject.load_plan(settings, best_.plan) : subject.plan(settings, recipe);
    if (planned.prepared.plan().node_count > operators_) return std::nullopt;
    start_trace_ = [&] { return subject.start_trace(planned); };
    return find_failure(subject, planned);
  } catch (const SqliteError&) {
    return std::nullopt;
  } catch (const engine::Error&) {
    return std::nullopt;
  }

  static std::optional<Trace> fail_to_plan(Subject& subject, const engine::Settings& settings,
                                           const Recipe& recipe) try {
    subject.plan(settings, recipe);
    return std::nullopt;
  } catch (const engine::Error& error) {
    return ending_in(subject.start_trace(settings, recipe), failure_of(error));
  }

  Trace in_flight() const {
    Trace trace = start_trace_();
    trace.fault = fault_;
    if (const sim::Schedule* schedule = sim::current_schedule()) trace.schedule = *schedule;
    trace.schedule.complete = false;
    return trace;
  }

  /// A query that has lost a join condition or a limit may have become enormous.
  static bool is_affordable(const Case& cut) {
    const std::size_t rows = count_rows(cut.database);
    const OracleLimits limits{.rows = 2'000 + (4 * rows), .steps = 500'000 + (500 * rows)};
    return !Oracle(Connection(cut.database), cut.sql, limits).unanswered();
  }

  Trace best_;
  const ShrinkOptions& options_;
  Clock::time_point deadline_;
  Choices dice_ = Choices::from_seed(options_.seed);
  std::size_t operators_ = 0;
  std::uint64_t schedules_ = 1;

  // Of the attempt under way, in case it ends the process.
  std::function<Trace()> start_trace_;
  std::optional<Fault> fault_;
};

/// The trace with the failure that the engine gives now. A recording has none until it is judged.
std::optional<Trace> reproduce(const Trace& trace, std::uint64_t seed) {
  if (ends_the_process(trace)) return trace;
  Replay replayed = replay(trace);
  if (replayed.verdict == Verdict::fail) return std::move(replayed.trace);
  return check_regression(trace, 2'000, seed).finding;
}

}  // namespace

std::optional<Trace> shrink(const Trace& trace, const ShrinkOptions& options) {
  std::optional<Trace> failing = reproduce(trace, options.seed);
  if (!failing) return std::nullopt;
  return Shrinker(std::move(*failing), options).run();
}

std::function<Trace(Trace)> case_shrinker(ShrinkOptions options) {
  return [options = std::move(options)](const Trace& trace) {
    try {
      return shrink(trace, options).value_or(trace);
    } catch (const std::runtime_error&) {
      // As when the user's database has changed meanwhile. The failure is worth more than its size.
      return trace;
    }
  };
}

TraceSize measure(const Trace& trace) {
  Subject subject(trace);
  const auto* database = std::get_if<Database>(&trace.database);
  return {.table_rows = database != nullptr ? count_rows(*database) : subject.table_rows(),
          .operators = trace.plan.empty() ? 0 : subject.plan_of(trace).prepared.plan().node_count,
          .preemptions = trace.preemptions,
          .steps = trace.schedule.steps.size()};
}

}  // namespace reweave::props
