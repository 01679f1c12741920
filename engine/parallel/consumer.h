#pragma once

#include <cstdint>

#include "engine/operators/operator.h"
#include "engine/parallel/running_branch.h"

namespace reweave::engine {

/// One worker's consumer side of an exchange: to the operators above it, a source of rows like any other.
OperatorPtr make_consumer(const Exchange& exchange, RunningBranch& producers, std::uint32_t worker,
                          std::uint32_t batch_rows);

}  // namespace reweave::engine
