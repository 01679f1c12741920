#pragma once

#include <cstdint>

#include "engine/plan/plan.h"

namespace reweave::props {

/// A window spills the rows that wait, but not its calls' states. This bounds how many of those it may hold, each as
/// large as a row, once it has read `rows`.
std::uint64_t most_window_states(const engine::Window& window, std::uint64_t rows);

}  // namespace reweave::props
