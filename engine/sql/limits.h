#pragma once

#include <cstddef>

#include "engine/sql/refusal.h"

namespace reweave::engine {

inline constexpr std::size_t max_sql_bytes = 4'000'000;

/// Levels of expressions and subqueries within one another. A chain of AND, of OR or of UNION is one level.
inline constexpr std::size_t max_sql_depth = 500;

/// The levels that a subquery counts as, since it takes several times the stack of an operator.
inline constexpr std::size_t subquery_depth = 4;

/// Logical operators above one another. Each table of a join, subquery, window, INTERSECT and EXCEPT adds one or two.
/// The planner takes about 7 KB of stack for each, and more under a sanitizer.
inline constexpr std::size_t max_plan_height = 250;

/// Both count after views, WITH tables, aliases and stars have been expanded.
inline constexpr std::size_t max_terms = 1'000'000;
inline constexpr std::size_t max_sources = 10'000;

inline constexpr std::size_t max_join_tables = 64;
inline constexpr std::size_t max_compound_arms = 500;
inline constexpr std::size_t max_result_columns = 2000;

/// Counts levels of recursion while it lives, and refuses the query before the stack can run out.
class DepthGuard {
 public:
  DepthGuard(std::size_t& depth, std::size_t offset, std::size_t levels = 1) : depth_(depth), levels_(levels) {
    check(depth + levels, offset);
    depth_ += levels_;
  }
  DepthGuard(const DepthGuard&) = delete;
  DepthGuard& operator=(const DepthGuard&) = delete;
  ~DepthGuard() { depth_ -= levels_; }

  static void check(std::size_t depth, std::size_t offset) {
    if (depth > max_sql_depth) refuse_size(offset, max_sql_depth, "levels of nesting");
  }

 private:
  std::size_t& depth_;
  std::size_t levels_;
};

}  // namespace reweave::engine
