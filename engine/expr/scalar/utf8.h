#pragma once

#include <bit>
#include <cstddef>
#include <string_view>

// Characters as SQLite counts them. Any bytes are accepted, whether or not they are valid UTF-8.

namespace reweave::engine {

/// Most of SQLite's text functions see only this much.
constexpr std::string_view before_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// The bytes in the first character of `text`, which is not empty.
constexpr std::size_t character_size(std::string_view text) {
  std::size_t size = 1;
  if (static_cast<unsigned char>(text[0]) >= 0xc0) {
    while (size < text.size() && is_continuation(text[size])) ++size;
  }
  return size;
}

constexpr std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(character_size(text));
  return count;
}

/// The first `count` characters, or all there are.
constexpr std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) size += character_size(text.substr(size));
  return text.substr(0, size);
}

/// Removes the first character of `text`, which is not empty, and returns its code point.
constexpr char32_t take_character(std::string_view& text) {
  const std::string_view bytes = text.substr(0, character_size(text));
  text.remove_prefix(bytes.size());
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0xc0) return lead;
  char32_t code = lead & (0x7fU >> std::countl_one(lead));
  for (const char byte : bytes.substr(1)) code = (code << 6) + (static_cast<unsigned char>(byte) & 0x3fU);
  const bool is_invalid = code < 0x80 || (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return is_invalid ? U'\ufffd' : code;
}

}  // namespace reweave::engine
