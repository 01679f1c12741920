#pragma once

// Running a schedule again: exactly, by its events, approximately, or simplified.

#include <reweave/sim/outcome.h>
#include <reweave/sim/run.h>
#include <reweave/sim/schedule.h>
#include <reweave/sim/strategy.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace reweave::sim {

/// Strict replay. It stops at the first step or event that differs, and sets Outcome::divergence.
Outcome replay(const Schedule& schedule, const Body& body, const RunOptions& options = {});

/// Looks for a run whose marks and choices begin with the schedule's: the same thread names, labels and values, in the
/// same order. It ignores the steps, and any label that the schedule lacks, so it survives edits such as an added lock.
/// It may call `body` many times; the last call is the run returned, with Outcome::divergence set if none followed.
Outcome replay_guided(const Schedule& schedule, const Body& body, const RunOptions& options = {});

/// A strategy that never diverges. Its first run follows `schedule` as far as it can, by steps and then by events, and
/// carries on. Each later run leaves it at some point.
std::unique_ptr<Strategy> make_nearby(Schedule schedule, std::uint64_t seed);

/// Whether the run that just ended shows the failure being shrunk. It may look at whatever the body left behind.
using SameFailure = std::function<bool(const Outcome&)>;

struct ShrinkOptions {
  /// Both bound the time, and the first the memory that abandoned runs leak.
  std::uint32_t max_runs = 2'000;
  std::uint64_t max_total_steps = 20'000'000;
  std::uint64_t seed = 1;
  RunOptions run{};
};

/// The run with the fewest preemptions, then non-zero choices, then steps, that was found to fail as `schedule` does.
/// The last call of `body` is the run returned. If `schedule` itself does not fail, Outcome::divergence says so.
Outcome shrink(const Schedule& schedule, const Body& body, const SameFailure& same_failure,
               const ShrinkOptions& options = {});

/// A schedule's decisions as one short word, for Options::replay.
std::string to_token(const Schedule& schedule);

/// Makes the decisions in `token`, and sets Outcome::divergence if they no longer fit the program.
/// Throws std::invalid_argument if it is not a token.
Outcome replay_token(std::string_view token, const Body& body, const RunOptions& options = {});

}  // namespace reweave::sim
