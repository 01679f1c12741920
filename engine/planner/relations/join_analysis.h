#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/planner/search/fragment.h"

namespace reweave::engine::search {

/// 0 for a logical join's left input, and 1 for its right.
using Side = std::size_t;

enum class JoinMethod : std::uint8_t { hash, merge, loop };

/// The facts about one logical join that do not depend on a goal.
struct JoinAnalysis {
  struct KeyPair {
    /// By side, as ascending keys.
    std::array<SortKey, 2> keys;
    bool nulls_match = false;
  };

  /// Makes the relations of the inputs. `columns` are those that the join's user reads.
  JoinAnalysis(Workspace& workspace, const logical::Node& node, const ColumnSet& columns);

  /// The physical kind when `first` is the left input.
  JoinKind kind(Side first) const;

  /// Whether `method` can run with `first` as its left input, and the hints allow it.
  bool allows(JoinMethod method, Side first) const { return allowed[static_cast<std::size_t>(method)][first]; }

  /// Whether a row of `side` can be output other than with one of its matches. Such a row must be on one thread only.
  bool preserves(Side side) const;

  /// Whether the output has the columns of `side`, and never NULLs in their place.
  bool keeps_values_of(Side side) const;

  /// Keys of the output as keys of the input on `side`, if it has them or columns that the join makes equal to them.
  std::optional<KeyList> translate(KeyPool& pool, KeyList wanted, Side side) const;

  /// The join keys of the other side that pair with some of `side`.
  KeyList partners(KeyPool& pool, KeyList own, Side side) const;

  const logical::Join& join;
  std::array<Relation*, 2> inputs{};
  /// The inputs with any keys that have to be computed.
  std::array<Relation*, 2> keyed_inputs{};
  /// The same as the probe side of a hash join, where a bitmap can thin out a table's rows.
  std::array<Relation*, 2> probe_inputs{};
  std::vector<KeyPair> pairs;
  /// By side, in the order of `pairs`.
  std::array<KeyList, 2> keys;
  /// The conjuncts that `pairs` do not stand for.
  std::vector<Expr> residual;
  /// By side, the input under the join's condition as the inner side of a loop, if it is a table.
  std::array<Relation*, 2> lookups{};
  Estimate estimate;
  /// The pairs of rows that agree on the keys.
  double candidates = 0;
  std::array<std::array<bool, 2>, 3> allowed{};
};

}  // namespace reweave::engine::search
