#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "engine/plan/aggregate.h"

namespace reweave::engine {

/// Stretches of rows that belong to consecutive groups.
struct Runs {
  std::uint32_t first_group = 0;
  /// The first row of each run, then the end of the last.
  Selection bounds;
};

/// All the rows of a batch, listed group by group from group 0, and ascending within each.
struct Clusters {
  Selection rows;
  /// Where each group starts among those, then their count.
  Selection bounds;
};

/// The group of each row of a batch, or the rows of each group.
using Grouping = std::variant<Selection, Runs, Clusters>;

/// The groups from `first` up to, but not including, `end`, counting those that have been forgotten.
struct GroupRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// The states of one aggregate function for groups numbered from 0.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// Adds groups that have no rows, up to `groups` in all. If it needs more room, it takes enough for `capacity`.
  virtual void grow(std::uint32_t groups, std::uint32_t capacity) = 0;

  /// Drops the first `count` groups, and numbers the rest from 0 again.
  virtual void forget(std::uint32_t count) = 0;

  /// Takes in rows of the function's arguments, or of its state columns.
  virtual void add(std::span<const Vector> arguments, const Grouping& grouping) = 0;
  virtual void merge(std::span<const Vector> states, const Grouping& grouping) = 0;

  /// Throws `overflow` for an integer sum outside 64 bits.
  virtual Vector results(std::uint32_t first, std::uint32_t count) const = 0;
  virtual void append_states(std::uint32_t first, std::uint32_t count, std::vector<Vector>& columns) const = 0;

  /// The result over each range of groups, in amortised constant time. Over all calls, neither end of the ranges ever
  /// moves back. It uses up the states that they cover. It needs no group before the start of the last range, nor any
  /// before its end if each later range has the same start or lies wholly after it.
  virtual Vector slide(std::span<const GroupRange> ranges) = 0;

  virtual std::uint64_t bytes_per_group() const = 0;
  virtual std::uint64_t bytes() const = 0;
};

/// `call` outlives it. DISTINCT and FILTER are the caller's business.
std::unique_ptr<Accumulator> make_accumulator(const AggregateCall& call);

/// Sets `arguments` to the vectors that `call` takes from `batch`, with NULLs that hide the rows its FILTER rejects.
void read_arguments(const AggregateCall& call, const Batch& batch, std::vector<Vector>& arguments);

}  // namespace reweave::engine
