#include "props/harness/checkers/checker.h"

#include <format>

#include "props/trace/narrate.h"

namespace reweave::props {

void Audit::start_run() {
  flows.reset();
  violation_.reset();
  reported_.store(false, std::memory_order_relaxed);
}

void Audit::report(FailureKind kind, engine::NodeId node, std::string_view rule, std::string_view detail) {
  if (reported_.exchange(true, std::memory_order_relaxed)) return;
  violation_ = make_failure(kind, std::format("{}\nat {}: {}", rule, node_name(plan, node), detail), node);
}

}  // namespace reweave::props
