#pragma once

#include <cstdint>
#include <span>

namespace reweave::sim {

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = next(); }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  /// From 0 to n - 1, for n below 2^32; and 0 for an n of 0.
  std::uint32_t below(std::uint64_t n) { return static_cast<std::uint32_t>((next() >> 32U) * n >> 32U); }
  bool one_in(std::uint64_t n) { return below(n) == 0; }

  template <class Items>
  auto among(const Items& items) {
    return items[below(items.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace reweave::sim
