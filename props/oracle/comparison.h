#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "props/model/value.h"

namespace reweave::props {

/// The rows are a right answer.
struct Match {};

/// A right row in a place that ORDER BY gives to another.
struct MisorderedRow {
  std::size_t position = 0;  ///< From 0.
  Row actual;
  Row expected;  ///< One of the rows that may stand there.
};

/// The rows are no right answer. Rows are called misordered only when none is missing or unexpected.
struct Mismatch {
  std::size_t expected_count = 0;
  std::size_t actual_count = 0;
  std::vector<Row> missing;
  std::vector<Row> unexpected;
  std::vector<MisorderedRow> misordered;
};

/// The rows differ from SQLite's, but SQL allows this query more than one answer, or SQLite gave none.
struct Inconclusive {
  std::string reason;  ///< Such as "the limit cuts through rows that tie".
  std::string clause;  ///< The text of the query that is to blame; empty if no one part is.
};

using Comparison = std::variant<Match, Mismatch, Inconclusive>;

/// A few lines for a person, with at most `max_rows` rows of each sort.
std::string describe(const Mismatch& mismatch, std::size_t max_rows = 5);
std::string describe(const Inconclusive& inconclusive);

}  // namespace reweave::props
