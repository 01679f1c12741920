#pragma once

#include <cstdint>
#include <utility>

namespace reweave::sim {

/// The wyrand generator. The standard distributions differ between libraries, and a seed must mean the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {
    state_ = generate();
    ahead_ = generate();
  }

  /// One number is kept ready, so that a decision need not wait for the arithmetic.
  std::uint64_t next() { return std::exchange(ahead_, generate()); }

  /// From 0 to n - 1, for n below 2^32; and 0 for an n of 0.
  std::uint32_t below(std::uint64_t n) { return static_cast<std::uint32_t>((next() >> 32U) * n >> 32U); }
  bool one_in(std::uint64_t n) { return below(n) == 0; }

  template <class Items>
  auto among(const Items& items) {
    return items[below(items.size())];
  }

 private:
  std::uint64_t generate() {
    state_ += 0xa0761d6478bd642fU;
    const __uint128_t product = __uint128_t{state_} * (state_ ^ 0xe7037ed1a0b428dbU);
    return static_cast<std::uint64_t>(product >> 64U) ^ static_cast<std::uint64_t>(product);
  }

  std::uint64_t state_;
  std::uint64_t ahead_ = 0;
};

}  // namespace reweave::sim
