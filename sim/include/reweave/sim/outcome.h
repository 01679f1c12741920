#pragma once

#include <reweave/sim/schedule.h>

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reweave::sim {

enum class FailureKind : std::uint8_t {
  deadlock,
  livelock,     ///< Threads only spun, for RunOptions::max_idle_steps.
  step_limit,   ///< The run passed RunOptions::max_steps. It may be endless, or only long.
  requirement,  ///< `require` failed.
  exception,    ///< An exception left a thread.
  unjoined_thread,
  misuse,          ///< Of a primitive, such as unlocking another thread's mutex.
  data_race,       ///< Reported by ThreadSanitizer.
  nondeterminism,  ///< One schedule gave two different runs.
};

/// The enumerator's name.
std::string_view to_string(FailureKind kind);
std::ostream& operator<<(std::ostream& out, FailureKind kind);

/// What a reader needs to know about a step.
struct Caption {
  Name thread;
  Name object;  ///< For spawn and join, the other thread.
  Site declared{nullptr, 0};
  Site site{nullptr, 0};
};

struct Failure {
  FailureKind kind = FailureKind::requirement;
  std::string message;    ///< For a deadlock, one line a blocked thread, with the cycle first.
  Site site{nullptr, 0};  ///< Of a failed `require`.
  Schedule schedule;
  std::vector<Caption> captions;  ///< For the schedule's steps, up to 100,000 of them.
  std::uint32_t preemptions = 0;
};

/// Where and why a replay could not follow its schedule.
struct Divergence {
  std::uint64_t step = 0;
  std::string reason;
};

struct ProbeCount {
  std::string_view label;
  std::uint64_t count = 0;
};

/// One run. After a failure or a strict replay's divergence its threads were abandoned where they stood: no destructor
/// ran, and what they had allocated is leaked.
struct Outcome {
  std::optional<Failure> failure;
  std::optional<Divergence> divergence;
  Schedule schedule;
  std::vector<ProbeCount> probes;  ///< Each label once.
  std::vector<Caption> captions;   ///< Only with RunOptions::captions.
  /// Switches away from a thread that could have gone on, and had not asked to yield or wait.
  std::uint32_t preemptions = 0;

  std::uint64_t steps() const { return schedule.steps.size(); }
  std::uint64_t digest() const { return schedule.digest(); }
};

/// The steps, numbered from 0, one a line with its source location and followed by its events.
/// The middle of a schedule longer than `max_steps` is left out.
std::string describe(const Schedule& schedule, const std::vector<Caption>& captions, std::size_t max_steps = 200);

/// The failure, its steps, and how to replay it.
std::string describe(const Failure& failure);

}  // namespace reweave::sim
