#pragma once

#include <functional>
#include <vector>

#include "props/model/database.h"
#include "props/trace/trace.h"

namespace reweave::props {

/// A case, and the planner's decisions that are not left to cost.
struct Candidate {
  Case spelled_out;
  std::vector<Decision> decisions;

  bool operator==(const Candidate&) const = default;
};

struct Reducer {
  /// Whether the failure is still there. The candidate may be invalid.
  std::function<bool(const Candidate&)> fails;
  /// Asked before each cut. False ends the work early.
  std::function<bool()> proceed = [] { return true; };
};

/// Cuts rows, query, tables, columns, indexes, decisions and settings, until no single cut still fails.
Candidate reduce(Candidate failing, const Reducer& reducer);

}  // namespace reweave::props
