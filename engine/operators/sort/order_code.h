#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "engine/data/order.h"

// Order codes are normalised keys: unsigned numbers that ascend as the values do.

namespace reweave::engine {

inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

inline std::uint64_t order_code(std::int64_t value) { return static_cast<std::uint64_t>(value) ^ sign_bit; }

inline std::uint64_t order_code(double value) {
  // Adding zero turns -0 into +0.
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
  return bits ^ (static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> 63) | sign_bit);
}

inline constexpr std::uint32_t bytes_per_code = 7;

/// The first seven bytes, and then the size, counted up to eight.
inline std::uint64_t order_code(std::string_view bytes) {
  std::uint64_t word = 0;
  if (bytes.size() > bytes_per_code) {
    std::memcpy(&word, bytes.data(), sizeof word);
    word = std::byteswap(word) >> 8 << 8;
  } else {
    for (std::size_t i = 0; i < bytes.size(); ++i)
      word |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (56 - 8 * i);
  }
  return word | std::min<std::size_t>(bytes.size(), bytes_per_code + 1);
}

/// The same for the bytes from `first`, which is 0 or within the text. It takes no branch on the size.
inline std::uint64_t order_code(const Text& text, std::uint32_t first) {
  // A short text is padded with zeros, and a long one has eight bytes before its end.
  const std::uint32_t from = std::min(first, std::max(text.size(), Text::inline_capacity) - 8);
  std::uint64_t word = 0;
  std::memcpy(&word, text.view().data() + from, sizeof word);
  return std::byteswap(word) << 8 * (first - from) >> 8 << 8 | std::min(text.size() - first, bytes_per_code + 1);
}

/// A code for a value of any type. Values that differ may share it.
std::uint64_t rough_order_code(const Datum& datum, Collation collation);

/// Writes a code for each row, such that a row with a lower code comes earlier under `key`. Equal codes prove nothing.
void write_order_codes(const Vector& column, const SortKey& key, std::uint64_t* codes);

}  // namespace reweave::engine
