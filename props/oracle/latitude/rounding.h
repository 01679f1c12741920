#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "props/oracle/answer.h"
#include "props/oracle/matching.h"

namespace reweave::props {

/// Finds out what the order of REAL additions can do to an answer, by running the query again with every sum moved
/// within its error bound. Sums whose values add exactly have no error, and so get no leniency.
class RoundingStudy {
 public:
  /// `sql` has its views spelled out, and `expected` is its answer, which must outlive this.
  RoundingStudy(Connection connection, const std::string& sql, std::vector<std::string> columns,
                const Answer& expected);

  /// The columns and sort keys that moved, and how far they may.
  const Leniency& leniency() const { return leniency_; }

  /// Says so if rounding changes more than the last digits: a predicate, a group, a rank or a `round`.
  std::optional<Inconclusive> find_wider_effect(const Leniency& leniency);

 private:
  Answer run_nudged(std::uint64_t trial);

  Connection connection_;
  std::string nudged_sql_;
  std::string first_sum_;
  std::vector<std::string> columns_;
  const Answer& expected_;
  Tolerance of_sums_;  ///< The largest that any one sum needs.
  Leniency leniency_;
};

}  // namespace reweave::props
