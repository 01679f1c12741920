#include "engine/expr/kernels/mask.h"

#include <array>
#include <bit>
#include <cstring>

#include "engine/data/simd.h"

namespace reweave::engine {
namespace {

constexpr std::uint32_t group_size = 8;

/// For each byte, the positions of its set bits.
alignas(32) constexpr auto positions_of_bits = [] {
  std::array<std::array<std::uint32_t, group_size>, 256> table{};
  for (std::uint32_t bits = 0; bits < table.size(); ++bits) {
    for (std::uint32_t bit = 0, found = 0; bit < group_size; ++bit) {
      if ((bits >> bit & 1) != 0) table[bits][found++] = bit;
    }
  }
  return table;
}();

std::uint64_t load_group(const std::uint8_t* mask) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, mask, group_size);
  return bytes;
}

}  // namespace

std::uint32_t count_marked(const std::uint8_t* mask, std::uint32_t size) {
  return vectorised([=] {
    // Sums of bytes take the fewest instructions, and a block is too short for one to wrap.
    constexpr std::size_t block_size = 224;
    std::uint32_t count = 0;
    std::size_t first = 0;
    for (; first + block_size <= size; first += block_size) {
      std::uint8_t in_block = 0;
      for (std::size_t i = 0; i < block_size; ++i) in_block += mask[first + i];
      count += in_block;
    }
    for (; first < size; ++first) count += mask[first];
    return count;
  });
}

void list_marked(const std::uint8_t* mask, std::uint32_t size, std::vector<std::uint32_t>& rows) {
  // A whole group is stored each time, and the next one overwrites what was not marked.
  const std::uint32_t marked = count_marked(mask, size);
  rows.resize(marked + group_size);
  vectorised([=, out = rows.data()]() mutable {
    using Group = std::uint32_t __attribute__((vector_size(group_size * sizeof(std::uint32_t))));
    const std::uint32_t* const end = out + marked;
    std::uint32_t first = 0;
    for (Group firsts{}; first + group_size <= size; first += group_size, firsts += std::uint32_t{group_size}) {
      const std::uint64_t bytes = load_group(mask + first);
      Group positions;
      std::memcpy(&positions, positions_of_bits[bytes * 0x0102040810204080 >> 56].data(), sizeof positions);
      positions += firsts;
      std::memcpy(out, &positions, sizeof positions);
      out += std::popcount(bytes);
    }
    for (; out != end; out += mask[first++]) *out = first;
  });
  rows.resize(marked);
}

void keep_marked(const std::uint8_t* mask, std::vector<std::uint32_t>& rows) {
  std::size_t kept = 0;
  for (const std::uint32_t row : rows) {
    rows[kept] = row;
    kept += *mask++;
  }
  rows.resize(kept);
}

void unmark(std::uint8_t* mask, const std::uint8_t* excluded, std::uint32_t size) {
  if (excluded == nullptr) return;
  vectorised([=] {
    for (std::size_t i = 0; i < size; ++i) mask[i] &= excluded[i] ^ 1;
  });
}

}  // namespace reweave::engine
