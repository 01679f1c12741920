#pragma once

#include <reweave/sim/run.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "props/harness/subject.h"
#include "props/trace/narrate.h"
#include "props/trace/trace.h"

// Each of these throws `BadTrace` for a case that cannot be set up.

namespace reweave::props {

enum class ReplayMode {
  strict,  ///< Every step, event and row as in the trace.
  guided,  ///< The trace's grants, sends, receives, choices and fault, in order, by whatever steps.
};

constexpr std::string_view name_of(ReplayMode mode) { return mode == ReplayMode::strict ? "strict" : "guided"; }

struct Replay {
  Verdict verdict = Verdict::diverged;
  /// The last that was tried.
  ReplayMode mode = ReplayMode::strict;
  /// Why each mode that was given up could not follow the trace.
  std::vector<std::string> divergences;
  std::optional<Inconclusive> inconclusive;
  /// The run that was made, with its failure if it had one.
  Trace trace;
  std::vector<Row> rows;
};

struct ReplayOptions {
  sim::Breakpoint breakpoint;
};

/// Runs the trace's own plan again, strictly if it can and otherwise guided, and judges that run afresh.
Replay replay(const Trace& trace, const ReplayOptions& options = {});

/// The trace's events in the engine's words.
std::vector<NarratedStep> narrate(const Trace& trace);

struct NearbySearch {
  std::uint64_t schedules = 0;
  /// The first run that failed, as it ran. If planning failed, it has no plan.
  std::optional<Trace> finding;
  std::optional<Inconclusive> inconclusive;
};

/// Follows the trace as far as `planned` can, and then tries neighbours of it, up to `schedules` in all.
NearbySearch search_nearby(const Trace& trace, Subject& subject, const Planned& planned, std::uint64_t schedules,
                           std::uint64_t seed = 1);

/// Whether a fix holds: plans the case again by its recipe, and searches near the trace.
NearbySearch check_regression(const Trace& trace, std::uint64_t schedules = 200, std::uint64_t seed = 1);

/// The same failure with the simplest schedule found, and diagnosed. Nothing if the trace does not fail.
std::optional<Trace> shrink_schedule(const Trace& trace);

}  // namespace reweave::props
