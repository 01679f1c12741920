#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "props/harness/census.h"
#include "props/harness/harness.h"
#include "props/shrink/shrink.h"
#include "props/suites/streams.h"
#include "props/suites/suites.h"

namespace reweave::props {

/// What some cases did.
struct Summary {
  std::uint64_t cases = 0;
  std::uint64_t failed = 0;
  std::uint64_t queries = 0;  ///< The cases that were queries.
  std::uint64_t empty = 0;    ///< The queries that returned no row.
  std::uint64_t inconclusive = 0;
  Counts reasons;  ///< Why cases were inconclusive.
  Tally tally;
  Census census;

  Summary& operator+=(const Summary& other);
};

/// A case that failed, shrunk.
struct FailedCase {
  std::string kind;
  std::vector<std::string> lines;  ///< What went wrong. Generated text in them is not escaped.
  std::optional<Trace> trace;      ///< A model's failure has none.
};

struct RunnerOptions {
  /// Asked between the runs of a case. False ends it early.
  std::function<bool()> proceed = [] { return true; };
  /// Asked once for each failure, with its signature. One that is not wanted is only counted.
  std::function<bool(const std::string&)> is_wanted = [](const std::string&) { return true; };
  ShrinkOptions shrink;
  /// Each is `name=value`, and overrides what was generated.
  std::vector<std::string> settings;
};

/// Runs the cases of any suite, for one thread at a time.
class SuiteRunner {
 public:
  explicit SuiteRunner(RunnerOptions options = {}) : options_(std::move(options)) {}
  SuiteRunner(const SuiteRunner&) = delete;
  SuiteRunner& operator=(const SuiteRunner&) = delete;

  /// The same stream gives the same case and plans, and the same seeds for its schedules.
  std::optional<FailedCase> run(const Suite& suite, const Stream& stream);

  /// What the cases since the last call did.
  Summary take_summary();

  /// The query under way, unshrunk, as `Harness::trace_in_flight` gives it.
  FailedCase finding_in_flight(const Failure& failure) const;

 private:
  std::optional<FailedCase> check(const QueryProperty& property, const Stream& stream);
  std::optional<FailedCase> check(const ModelProperty& property, const Stream& stream);
  Harness& harness_for(Emphasis emphasis);

  RunnerOptions options_;
  std::map<Emphasis, Harness> harnesses_;
  Summary summary_;
};

}  // namespace reweave::props
