#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "props/oracle/answer.h"
#include "props/oracle/contract/contract.h"

namespace reweave::props {

/// Finds out what the order of REAL additions can do to an answer, by running the query again with every sum moved
/// within its error bound. Sums whose values add exactly have no error, and so get no tolerance.
class RoundingStudy {
 public:
  /// `tokens` are those of the query with its views spelled out. `answer` is SQLite's, or null if it gave none.
  /// The query and the answer outlive this.
  RoundingStudy(Connection connection, const KeyedQuery& query, Tokens tokens, const Answer* answer);

  /// Gives each column that moved its tolerance.
  void allow_last_digits(Contract& contract) const;

  /// Leaves open what rounding changes by more than that, through a predicate, a group, a rank or a `round`.
  void allow_wider_effects(Contract& contract);

 private:
  Answer run_nudged(std::uint64_t trial);

  Connection connection_;
  const KeyedQuery& query_;
  std::string nudged_sql_;
  std::string first_sum_;
  /// Stands in for SQLite's answer.
  Answer lowest_;
  const Answer& expected_;
  Tolerance of_sums_;  ///< The largest that any one sum needs.
  std::vector<std::optional<Tolerance>> tolerances_;
};

}  // namespace reweave::props
