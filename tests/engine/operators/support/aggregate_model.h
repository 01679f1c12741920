#pragma once

#include <span>

#include "tests/engine/operators/support/rows.h"

namespace reweave::engine::test {

/// Columns for `random_call`: two of any type, two of text and one of integers.
std::vector<Type> argument_columns(Dice& dice);

/// Any call but a DISTINCT one, on the argument columns, with which `types` begins.
AggregateCall random_call(Dice& dice, const std::vector<Type>& types);

/// What `call` gives for a group, worked out a row at a time.
Value aggregate_by_model(const AggregateCall& call, std::span<const Row> rows);

}  // namespace reweave::engine::test
