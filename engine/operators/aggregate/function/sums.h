#pragma once

#include "engine/operators/aggregate/function/accumulator.h"

namespace reweave::engine {

/// count(*) and count().
std::unique_ptr<Accumulator> make_count(const AggregateCall& call);

/// sum(), total() and avg(). Integers add exactly, and reals with twice a double's precision, so that the order in
/// which rows and partial states arrive almost never reaches the rounded result.
std::unique_ptr<Accumulator> make_sum(const AggregateCall& call);

}  // namespace reweave::engine
