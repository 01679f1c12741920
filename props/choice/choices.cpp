#include "props/choice/choices.h"

#include <algorithm>
#include <functional>

namespace reweave::props {

Choices Choices::from_seed(std::uint64_t seed) {
  Choices choices({});
  choices.generator_ = scramble(seed);
  return choices;
}

std::uint8_t Choices::next_byte() {
  if (position_ == bytes_.size()) {
    std::uint64_t word = generator_ ? scramble(*generator_ += 0x9e3779b97f4a7c15) : 0;
    for (std::size_t i = 0; i < sizeof word; ++i, word >>= 8) bytes_.push_back(static_cast<std::uint8_t>(word));
  }
  return bytes_[position_++];
}

std::size_t Choices::below(std::size_t bound) {
  if (bound <= 1) return 0;
  // Scaling, unlike a remainder, keeps smaller bytes simpler. Two spare bits keep the choices near to even.
  __uint128_t fraction = 0;
  unsigned bits = 0;
  do {
    fraction = fraction << 8 | next_byte();
    bits += 8;
  } while (bits < 64 && (bound - 1) >> (bits - 2) != 0);
  return static_cast<std::size_t>(fraction * bound >> bits);
}

std::int64_t Choices::between(std::int64_t low, std::int64_t high) {
  return low + static_cast<std::int64_t>(below(static_cast<std::size_t>(high - low) + 1));
}

std::uint64_t Choices::seed() {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < sizeof bits; ++i) bits = bits << 8 | next_byte();
  return bits;
}

bool Choices::chance(unsigned percent) { return (255U - next_byte()) * 100 < percent * 256; }

std::size_t Choices::weighted(std::initializer_list<unsigned> weights) {
  std::size_t point = std::ranges::fold_left(weights, std::size_t{0}, std::plus()) * next_byte() / 256;
  std::size_t index = 0;
  for (const unsigned weight : weights) {
    if (point < weight) break;
    point -= weight;
    ++index;
  }
  return index;
}

}  // namespace reweave::props
