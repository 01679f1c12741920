#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "props/oracle/contract/contract.h"
#include "props/oracle/contract/pools.h"

namespace reweave::props {

/// Gives each actual row an expected row of its own that it may stand for, or as many as can have one.
class Pairing {
 public:
  /// `columns` and `pools` outlive it. Without pools, a `picked` column takes any value, as an `unknown` one does.
  Pairing(std::span<const Freedom> columns, const Pools* pools) : columns_(columns), pools_(pools) {}

  /// For each actual row, the position of its partner.
  std::vector<std::optional<std::size_t>> pair(std::span<const Row> expected, std::span<const Row> actual);

  /// Whether there were too many ways to try, so that some rows were paired unseen.
  bool gave_up() const { return tries_left_ < 0; }

 private:
  class Search;

  /// The same for any two rows that may stand for each other.
  std::uint64_t hash_of_fixed_values(const Row& row) const;
  bool fits(const Row& expected, const Row& actual);

  std::span<const Freedom> columns_;
  const Pools* pools_;
  std::int64_t tries_left_ = 5'000'000;
};

}  // namespace reweave::props
