#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/data/batch.h"
#include "engine/plan/plan.h"
#include "engine/plan/settings.h"

namespace reweave::engine {

/// Decides, for one producer, which consumer each row goes to: by hash, by range or in turn.
class Router {
 public:
  Router(const Exchange& exchange, std::uint32_t producer, std::uint32_t consumers)
      : exchange_(exchange), consumers_(consumers), next_in_turn_(producer % consumers) {}

  /// Sorts the rows of `batch` by consumer, for `rows_for`.
  void route(const Batch& batch);

  /// In their order in the batch.
  Selection rows_for(std::uint32_t consumer) const {
    return {rows_.data() + std::size_t{consumer} * stride_, counts_[consumer]};
  }

 private:
  template <typename ConsumerOf>
  void deal(std::uint32_t rows, ConsumerOf consumer_of);

  const Exchange& exchange_;
  std::uint32_t consumers_;
  std::uint32_t next_in_turn_;
  std::vector<std::uint64_t> hashes_;
  std::vector<std::uint8_t> destinations_;
  /// A stretch of `stride_` entries for each consumer.
  std::vector<std::uint32_t> rows_;
  std::uint32_t stride_ = 0;
  std::array<std::uint32_t, max_dop> counts_{};
};

}  // namespace reweave::engine
