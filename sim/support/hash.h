#pragma once

#include <cstdint>

namespace reweave::sim {

/// Folds `value` into `hash`. Digests are stored in traces, so this must never change.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15U + 1;
  return hash ^ (hash >> 29U);
}

}  // namespace reweave::sim
