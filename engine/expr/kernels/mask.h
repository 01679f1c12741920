#pragma once

#include <cstdint>
#include <memory>
#include <vector>

// A mask has a byte for each row, which is 1 or 0. Tests fill masks without branching, many rows at a time.

namespace reweave::engine {

/// Uninitialised room for a mask. A small one costs no allocation.
class MaskBuffer {
 public:
  explicit MaskBuffer(std::uint32_t size)
      : large_(size > sizeof small_ ? std::make_unique_for_overwrite<std::uint8_t[]>(size) : nullptr) {}

  std::uint8_t* data() { return large_ ? large_.get() : small_; }

 private:
  std::uint8_t small_[32];
  std::unique_ptr<std::uint8_t[]> large_;
};

std::uint32_t count_marked(const std::uint8_t* mask, std::uint32_t size);

/// Sets `rows` to the marked positions.
void list_marked(const std::uint8_t* mask, std::uint32_t size, std::vector<std::uint32_t>& rows);

/// Keeps `rows[i]` where position `i` is marked.
void keep_marked(const std::uint8_t* mask, std::vector<std::uint32_t>& rows);

/// Unmarks the positions that are marked in `excluded`, which may be null.
void unmark(std::uint8_t* mask, const std::uint8_t* excluded, std::uint32_t size);

}  // namespace reweave::engine
