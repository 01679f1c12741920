#pragma once

#include "engine/operators/aggregate/function/accumulator.h"

// The functions that keep values of their rows, rather than compute on them.

namespace reweave::engine {

/// min(), max() and bare columns. Of rows that tie, the first wins.
std::unique_ptr<Accumulator> make_pick(const AggregateCall& call);

std::unique_ptr<Accumulator> make_group_concat(const AggregateCall& call);

}  // namespace reweave::engine
