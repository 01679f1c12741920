#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "props/oracle/answer.h"
#include "props/oracle/contract/contract.h"
#include "props/oracle/contract/pools.h"

namespace reweave::props {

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

/// A `Mismatch` if `actual` differs from `expected` in a way that the contract does not allow. Otherwise a `Match` if
/// all of it could be checked, and `Inconclusive` if not. A `picked` column can be checked only if `expected` holds
/// placeholders there, for `pools`.
Comparison match(const Answer& expected, std::span<const Row> actual, const Contract& contract,
                 const Pools* pools = nullptr);

}  // namespace reweave::props
