#include "engine/data/arena.h"

#include <algorithm>

namespace reweave::engine {

std::string_view Arena::copy(std::string_view bytes) {
  if (bytes.empty()) return "";
  char* start = allocate(bytes.size());
  std::copy(bytes.begin(), bytes.end(), start);
  return {start, bytes.size()};
}

void Arena::add_block(std::size_t at_least) {
  constexpr std::size_t smallest_block = 128;
  constexpr std::size_t largest_block = std::size_t{64} * 1024;
  room_ = std::max(at_least, std::clamp(allocated_bytes_, smallest_block, largest_block));
  blocks_.push_back(std::make_unique_for_overwrite<char[]>(room_));
  allocated_bytes_ += room_;
}

}  // namespace reweave::engine
