#pragma once

#include <cstddef>

#include "engine/plan/plan.h"

// What each kind of join does with its inputs, which are numbered 0 for the left and 1 for the right.

namespace reweave::engine {

constexpr bool outputs_pairs(JoinKind kind) { return kind <= JoinKind::full_outer; }

/// Whether the join's output has the columns of that input.
constexpr bool outputs_input(JoinKind kind, std::size_t input) {
  return outputs_pairs(kind) || (kind >= JoinKind::right_semi) == (input == 1);
}

constexpr bool has_mark(JoinKind kind) {
  return kind == JoinKind::left_exists || kind == JoinKind::left_in || kind == JoinKind::right_exists ||
         kind == JoinKind::right_in;
}

/// Whether a row of that input can be output other than once for each match. Two threads must not both have such a row.
constexpr bool preserves_input(JoinKind kind, std::size_t input) {
  if (kind == JoinKind::left_outer || kind == JoinKind::right_outer)
    return (kind == JoinKind::right_outer) == (input == 1);
  return kind != JoinKind::inner && outputs_input(kind, input);
}

/// Whether every output row has the values of a row of that input, and never NULLs in their place.
constexpr bool keeps_values_of_input(JoinKind kind, std::size_t input) { return !preserves_input(kind, 1 - input); }

/// Whether a right row without a match leaves no trace in the output.
constexpr bool drops_unmatched_right_rows(JoinKind kind) {
  return kind == JoinKind::right_semi || (!preserves_input(kind, 1) && kind != JoinKind::left_in);
}

constexpr bool merge_join_runs(JoinKind kind) { return kind <= JoinKind::left_anti; }
constexpr bool loop_join_runs(JoinKind kind) { return keeps_values_of_input(kind, 0); }

}  // namespace reweave::engine
