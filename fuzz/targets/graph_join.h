#pragma once

#include <string>

#include "engine/plan/plan.h"

namespace reweave::fuzz {

/// What a stream is to its join with another: the left side of a merge, or either side of a hash join.
enum class JoinMethod { merge, build, probe };

/// A join on `k` of two streams of `k` and `v`, as an operator and as the SQL that it must equal.
/// It outputs the stream's `k`; and as `v` the other side's, the mark or the stream's own, whichever its kind has.
struct GraphJoin {
  JoinMethod method = JoinMethod::merge;
  /// With the stream as the left side, whatever the method.
  engine::JoinKind kind = engine::JoinKind::inner;
  bool nulls_match = false;
  /// Whether the two `v` must also add up to an odd number.
  bool has_residual = false;

  /// The stream is its right input if it probes, and otherwise its left.
  engine::Operation operation() const;

  std::string sql(const std::string& stream, const std::string& other) const;
};

}  // namespace reweave::fuzz
