#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "engine/parallel/task.h"

namespace reweave::props {

/// Something that goes wrong around a query. The client must get its error or the whole right answer.
enum class FaultKind {
  cancel,          ///< Another thread cancels the query.
  early_close,     ///< The client stops reading.
  slow_read,       ///< One task's reads are slow from then on. It is no error.
  failed_read,     ///< One read of a table fails.
  failed_spill,    ///< One creation, write or read of a spill file fails.
  full_spill,      ///< A write to a spill file fails, and so do all later ones.
  refused_memory,  ///< An operator may not grow.
  busy_pool,       ///< Another query holds the pool's threads for a while, and then this one gets them. It is no error.
  queued_cancel,   ///< Another query holds them for good, and another thread cancels this one.
};

inline constexpr std::array<std::string_view, 9> fault_kind_names{"cancel",         "early_close",  "slow_read",
                                                                  "failed_read",    "failed_spill", "full_spill",
                                                                  "refused_memory", "busy_pool",    "queued_cancel"};

constexpr std::string_view name_of(FaultKind kind) { return fault_kind_names[std::to_underlying(kind)]; }

/// Such a fault has one chance, as a parallel query arrives, and takes it whatever step it was given.
constexpr bool strikes_on_arrival(FaultKind kind) {
  return kind == FaultKind::busy_pool || kind == FaultKind::queued_cancel;
}

/// At the first chance from this step on. OS threads have no steps, and count the engine's events instead.
struct FromStep {
  std::uint64_t step = 0;

  bool operator==(const FromStep&) const = default;
};

/// At one task's chance with this number, from 0. Unlike a step, that stays put when the schedule or the engine
/// changes. The chances of spill files are all counted as thread zero's. A cancel so placed comes whenever the
/// schedule runs the thread that cancels.
struct AtChance {
  engine::TaskId task;
  std::uint64_t chance = 0;

  bool operator==(const AtChance&) const = default;
};

struct Fault {
  FaultKind kind = FaultKind::cancel;
  std::variant<FromStep, AtChance> when;

  bool operator==(const Fault&) const = default;
};

/// The label of the `sync::mark` that a fault makes as it strikes. Its second value is the `FaultKind`.
inline constexpr const char* fault_label = "fault";

/// Such as "failed_read in branch 1 worker 0".
std::string describe(const Fault& fault);

}  // namespace reweave::props
