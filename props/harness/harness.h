#pragma once

#include <reweave/sim/outcome.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "props/choice/choices.h"
#include "props/generate/generate.h"
#include "props/harness/subject.h"
#include "props/trace/trace.h"

namespace reweave::props {

/// A share of the runs get one fault each, of any kind, at any step.
struct DrawnFaults {
  unsigned percent = 20;
};

/// The runs take these faults in turn.
struct FixedFaults {
  std::vector<Fault> faults;
};

/// Each schedule runs without a fault, and then with each of these kinds at each of its steps.
struct SweptFaults {
  std::vector<FaultKind> kinds;
};

using FaultPolicy = std::variant<DrawnFaults, FixedFaults, SweptFaults>;

/// Counts of work done.
struct Tally {
  std::uint64_t plans = 0;
  /// Every judged run of those plans, simulated or not. The rest are parts of it.
  std::uint64_t schedules = 0;
  std::uint64_t on_threads = 0;
  std::uint64_t repeated = 0;
  /// Runs in which a fault struck.
  std::uint64_t faults = 0;
  /// Of the simulated runs.
  std::uint64_t steps = 0;

  Tally& operator+=(const Tally& other);
};

struct HarnessOptions {
  /// The cheapest, and then drawn ones. The serial plan runs once besides.
  std::uint32_t plans = 3;
  /// For each plan. One without an exchange has only its faults to vary, and gets a few.
  std::uint64_t schedules = 20;
  std::string strategy = "portfolio";
  /// The share of schedules left to OS threads. At 100 nothing is simulated, which is the baseline for benchmarks.
  unsigned threads_percent = 1;
  /// The share of simulated schedules that run twice.
  unsigned repeat_percent = 5;
  FaultPolicy faults = DrawnFaults{};
  /// Forces parallel plans at DOP 4, and draws small sizes for each that suit the tables. The case's settings win.
  bool suit_settings = false;
  /// A plan as JSON, to run in place of the planner's.
  std::optional<std::string> plan;
  /// Whether a failure is shrunk and diagnosed before it is reported.
  bool shrink = true;

  // Each of these is optional, and is called on the thread that called `check`.

  /// Asked between runs, with the counts of the case so far. False ends the case early.
  std::function<bool(const Tally&)> proceed;
  std::function<void(const Planned&)> on_plan;
  /// Sees each simulated run, with its probes and its schedule.
  std::function<void(const Planned&, const sim::Outcome&)> on_run;
  /// Turns a failing trace, whose schedule has been shrunk, into one of a smaller case.
  std::function<Trace(Trace)> shrink_case;
};

struct Report {
  /// Never `diverged`. A case that was stopped early has the verdict of the runs made.
  Verdict verdict = Verdict::pass;
  Tally tally;
  /// The steps and the rows of work of every run, which is about its cost and yet the same on every machine.
  std::uint64_t work = 0;
  /// Whether `proceed` ended it early.
  bool stopped = false;
  /// How many rows SQLite returned.
  std::size_t expected_rows = 0;
  /// For `inconclusive`, the first reason.
  std::optional<Inconclusive> inconclusive;
  /// For `fail`.
  std::optional<Trace> finding;
};

/// Checks cases: one run of SQLite, several plans, and many schedules of each, up to the first failure.
/// For one thread at a time. Keep one for many cases, since it keeps its OS threads.
class Harness {
 public:
  explicit Harness(HarnessOptions options = {});
  ~Harness();

  /// Plans are drawn from `choices`, and schedules and faults from `seed`. A user's query that the engine or SQLite
  /// refuses throws their error; the engine's refusal of a generated one is a failure.
  Report check(Subject& subject, Choices& choices, std::uint64_t seed);

  /// Generates a case from `choices`, and checks it.
  Report check_generated(Choices& choices, std::uint64_t seed, Focus focus = Focus::anything);

  /// The same for a fuzzer's input. The seed is a hash of the bytes.
  Report check_bytes(std::span<const std::uint8_t> bytes);

  /// The case, plan and schedule under way, as a trace that ends in `failure`; nothing between cases.
  /// For a handler of a crash or a timeout that goes on to end the process. It allocates, so it may itself fail there.
  std::optional<Trace> trace_in_flight(Failure failure) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// What `check_generated` gives the generator.
GenerateOptions generate_options(Focus focus);

}  // namespace reweave::props
