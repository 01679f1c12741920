#pragma once

#include <bitset>
#include <cstddef>
#include <optional>

#include "props/choice/choices.h"
#include "props/generate/generate.h"

namespace reweave::props {

enum class Feature : std::uint8_t {
  // Data
  nulls,
  mixed_types,
  collations,
  extreme_values,
  wide_rows,
  large_tables,
  tiny_tables,  ///< Their runs are short, so a rare schedule comes up sooner.
  colliding_keys,
  indexes,
  partitions,
  // Queries
  filters,
  joins,
  outer_joins,
  compound_keys,
  grouping,
  distinct,
  ordering,
  limits,
  derived_tables,
  subqueries,
  set_operators,
  windows,
  expressions,
  functions,
  hints,
  // Settings
  little_memory,
  many_threads,
  count
};

/// The features that one case may use. With many switched off, the rare ones that remain meet more often.
class Features {
 public:
  Features(Choices& choices, Focus focus);

  bool has(Feature feature) const { return enabled_[static_cast<std::size_t>(feature)]; }

  /// Whether to use `feature` here. The first chance to use the subject of the focus is always taken.
  bool use(Feature feature, unsigned percent);

 private:
  Choices& choices_;
  std::bitset<static_cast<std::size_t>(Feature::count)> enabled_;
  std::optional<Feature> subject_;
};

}  // namespace reweave::props
