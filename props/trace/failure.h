#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/parallel/wait_graph.h"
#include "props/oracle/comparison.h"

namespace reweave::props {

enum class Verdict { pass, fail, inconclusive, diverged };

inline constexpr std::array<std::string_view, 4> verdict_names{"pass", "fail", "inconclusive", "diverged"};

constexpr std::string_view name_of(Verdict verdict) { return verdict_names[static_cast<std::size_t>(verdict)]; }

enum class FailureKind {
  wrong_rows,
  swallowed_fault,  ///< After a fault, part of an answer passed for the whole.
  deadlock,
  livelock,
  internal_error,
  unexpected_error,  ///< One that neither SQLite nor a fault accounts for.
  // The invariants.
  page_grants,
  row_conservation,
  claimed_order,
  claimed_partitioning,
  buffer_bound,
  memory_bound,
  thread_bound,
  left_behind,
  // What the scheduler sees.
  nondeterminism,
  data_race,
  misuse,
  // What a handler sees.
  crash,
  timeout,
};

inline constexpr std::array<std::string_view, 19> failure_kind_names{"wrong_rows",     "swallowed_fault",
                                                                     "deadlock",       "livelock",
                                                                     "internal_error", "unexpected_error",
                                                                     "page_grants",    "row_conservation",
                                                                     "claimed_order",  "claimed_partitioning",
                                                                     "buffer_bound",   "memory_bound",
                                                                     "thread_bound",   "left_behind",
                                                                     "nondeterminism", "data_race",
                                                                     "misuse",         "crash",
                                                                     "timeout"};

static_assert(failure_kind_names.size() == static_cast<std::size_t>(FailureKind::timeout) + 1);

constexpr std::string_view name_of(FailureKind kind) { return failure_kind_names[std::to_underlying(kind)]; }

/// What wrong rows are due to.
enum class Blame {
  threads,  ///< The plan is right at DOP 1.
  plan,     ///< The plan is wrong at DOP 1 too, and differs from the serial plan.
  dialect,  ///< The serial plan agrees with the run, and SQLite does not.
};

inline constexpr std::array<std::string_view, 3> blame_names{"threads", "plan", "dialect"};

constexpr std::string_view name_of(Blame blame) { return blame_names[std::to_underlying(blame)]; }

struct Failure {
  FailureKind kind = FailureKind::wrong_rows;
  /// What went wrong. It may hold the user's text, unescaped.
  std::string message;
  /// The same for failures that seem to have one cause, whatever their tables, plans and schedules. One line.
  std::string signature;
  /// The operator to blame, where that is known.
  std::optional<engine::NodeId> node;
  /// For a deadlock that the engine saw.
  std::vector<engine::WaitEdge> waits;
  /// How the rows differ from the serial plan's, or else from SQLite's.
  std::optional<Mismatch> rows;
  /// For `wrong_rows`, once it is in a trace.
  std::optional<Blame> blame;
  /// What further runs say of where the fault lies.
  std::string diagnosis;
};

/// A failure whose signature is its kind and the first line of `message`, less any numbers and quoted text.
Failure make_failure(FailureKind kind, std::string message, std::optional<engine::NodeId> node = std::nullopt);

/// All but the kind, as indented lines.
std::vector<std::string> describe(const Failure& failure);

}  // namespace reweave::props
