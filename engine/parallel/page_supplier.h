#pragma once

#include <reweave/sync.h>

#include <cstdint>
#include <optional>

#include "engine/operators/context.h"

namespace reweave::engine {

/// Hands out the pages of one scan to the workers of a branch, on demand.
/// Every page is granted exactly once. Any worker may call `next`.
class PageSupplier {
 public:
  /// The next pages of `all` in key order, at most `most_pages` of them, or nothing once the scan is exhausted.
  /// Every caller passes the same arguments. A short scan gets small grants, so that it still spreads over its
  /// `workers`; the scheduler may pick any size.
  std::optional<PageRange> next(PageRange all, std::uint32_t most_pages, std::uint32_t workers);

 private:
  /// Runs past the end by one grant for each worker, which 64 bits have room for.
  sync::atomic<std::uint64_t> pages_claimed_{0};
};

}  // namespace reweave::engine
