#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "props/oracle/answer.h"

namespace reweave::props {

/// How far two evaluations of a REAL that comes from a sum may lie apart.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  double around(double value) const;
};

/// By position, for those columns or keys that have any.
using Tolerances = std::map<std::size_t, Tolerance>;

/// The ways in which a right answer's values may differ from SQLite's. By default there are none.
struct Leniency {
  /// Values that share a group with one spelled differently (1 and 1.0, or 'a' and 'A'), so that either may stand for
  /// it.
  std::set<Value> spellings;

  Tolerances rounded_columns;
  Tolerances rounded_keys;
};

/// Recognises the strictly right answers from the hashes of their rows.
class AnswerDigest {
 public:
  explicit AnswerDigest(const Answer& answer);

  bool accepts(std::span<const Row> actual) const;

 private:
  /// The next `count` rows of an answer come from one set of rows that tie.
  struct Group {
    std::size_t count = 0;
    std::uint64_t hash_sum = 0;
    std::vector<std::uint64_t> candidates;  ///< Sorted hashes, if LIMIT or OFFSET leaves a choice.
  };

  std::size_t count_;
  std::vector<Group> groups_;
};

/// How `actual` differs from every answer that `expected` and `leniency` allow, if it does.
std::optional<Mismatch> find_mismatch(const Answer& expected, std::span<const Row> actual, const Leniency& leniency);

/// Whether rows that were never read might tie with the last one that LIMIT keeps.
bool has_unread_ties(const Answer& answer);

}  // namespace reweave::props
