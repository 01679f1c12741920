#pragma once

#include <reweave/sim/outcome.h>

#include <optional>
#include <span>
#include <vector>

#include "engine/data/error.h"
#include "engine/parallel/wait_graph.h"
#include "props/harness/trial.h"

namespace reweave::props {

/// All that is known of a run that has ended.
struct Evidence {
  /// The scheduler's own, after which the run was abandoned.
  const sim::Failure* abandoned_for = nullptr;
  /// What the client was thrown, with the engine's waits if that was a deadlock.
  const engine::Error* error = nullptr;
  std::span<const engine::WaitEdge> waits;
  /// The fault that struck.
  std::optional<FaultKind> fault;
  /// The first invariant that was broken.
  const Failure* violation = nullptr;
  std::span<const Row> rows;
};

/// `oracle` is null if there is only a plan. A broken invariant explains wrong rows, and lends them its signature.
Judgement judge(const Evidence& evidence, Oracle* oracle);

/// Whether no query and no fault can excuse the error.
bool is_always_a_failure(const engine::Error& error);

Failure failure_of(const engine::Error& error, std::span<const engine::WaitEdge> waits = {});
Failure failure_of(const sim::Failure& failure);

}  // namespace reweave::props
