#pragma once

namespace reweave::engine {

/// The rules of meaning that have changed between SQLite's versions. Each is true in the version named and later.
struct VersionRules {
  /// `x IN ((SELECT ...))` looks among all the subquery's rows, rather than at its first. 3.42.
  bool in_unwraps_a_subquery = false;
  /// A derived compound's column loses its affinity if another arm may give values of another class. 3.42.
  bool arms_must_suit_affinity = false;
  /// Such a column takes the affinity of a later arm if the first has none. 3.46.
  bool later_arm_lends_affinity = false;
  /// `0 AND x` and `x IN ()` still read `x` if it calls a function. 3.50.
  bool dead_operand_keeps_calls = false;
  /// Every compound settles its collations before it plans its arms' windows, and not only a sorted one. 3.53.
  bool compound_ignores_late_collation = false;
  /// The COLLATE of a list's only constant means nothing to IN. 3.54.
  bool lone_candidate_lends_no_collation = false;
  /// `t.*` gives `t`'s own column, even if USING merges it with that of a RIGHT or FULL JOIN. 3.54.
  bool table_star_is_unmerged = false;
  /// Before a subquery's IN, a value with REAL affinity is taken for a REAL and not converted. 3.54.
  bool in_trusts_real_affinity = false;
};

/// Learnt from what the linked SQLite does with a few constants, so no version number is involved.
const VersionRules& linked_version_rules();

}  // namespace reweave::engine
