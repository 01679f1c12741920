#pragma once

#include <reweave/sim/outcome.h>
#include <reweave/sim/run.h>
#include <reweave/sim/strategy.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>

namespace reweave::sim {

struct Options {
  std::uint64_t schedules = 1'000;  ///< The most to try.
  std::uint64_t seed = 1;
  std::string strategy = "portfolio";  ///< One of `strategy_names()`.
  ExhaustiveOptions exhaustive{};      ///< For the strategy "exhaustive".
  bool shrink = true;                  ///< Shrink a failure's schedule, in runs that `Result::schedules` leaves out.
  bool check_determinism = false;      ///< Run each schedule twice.
  std::string replay{};                ///< A token from a failure's report: run that schedule alone.
  RunOptions run{};
};

struct Result {
  std::optional<Failure> failure;
  std::uint64_t schedules = 0;  ///< How many ran, the failing one included.
  std::uint64_t steps = 0;
  Coverage coverage = Coverage::partial;
  std::map<std::string, std::uint64_t, std::less<>> probes;  ///< Totals over the schedules.
};

/// Runs `body` under one schedule after another, until one fails or there are no more to try.
/// The same options give the same result. Throws std::invalid_argument for an unknown strategy or a bad token.
Result explore(const Options& options, const Body& body);

/// A summary, or the failure as `describe` gives it.
std::ostream& operator<<(std::ostream& out, const Result& result);

}  // namespace reweave::sim
