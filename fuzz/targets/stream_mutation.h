#pragma once

#include <optional>

#include "fuzz/targets/target.h"

namespace reweave::fuzz {

/// Runs a generator, only to learn which bytes decided what.
using Draw = void (*)(props::Choices& choices);

/// Mutates a choice stream by its spans: drops or repeats one, or swaps in one of the same kind from `other` or from a
/// fresh case. Or it keeps the case and draws new plans, or starts afresh.
std::optional<Bytes> mutate_stream(Draw draw, Input input, Input other, props::Choices& random);

}  // namespace reweave::fuzz
