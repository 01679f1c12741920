#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/data/datum.h"
#include "engine/data/text.h"

namespace reweave::engine {

/// Owns the bytes of many strings. They never move, and are freed together.
class Arena {
 public:
  /// Uninitialised and unaligned.
  char* allocate(std::size_t size) {
    if (size > room_) add_block(size);
    room_ -= size;
    return blocks_.empty() ? nullptr : blocks_.back().get() + room_;
  }

  /// Each returns an equal value that needs nothing but this arena.
  std::string_view copy(std::string_view bytes);
  Text copy(const Text& text) { return text.is_inline() ? text : Text(copy(text.view())); }
  Datum copy(const Datum& datum) {
    return datum.has_bytes() ? Datum::of_bytes(datum.kind(), copy(datum.bytes())) : datum;
  }

  std::size_t allocated_bytes() const { return allocated_bytes_; }

 private:
  void add_block(std::size_t at_least);

  std::vector<std::unique_ptr<char[]>> blocks_;
  std::size_t room_ = 0;
  std::size_t allocated_bytes_ = 0;
};

}  // namespace reweave::engine
