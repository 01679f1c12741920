#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

// The characters of a text. Any bytes are accepted, whether or not they are valid UTF-8.

namespace reweave::engine {

/// Most of SQLite's text functions see only this much.
constexpr std::string_view before_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

/// Whether each byte is a character, and none is NUL.
inline bool is_plain_ascii(std::string_view text) {
  // Less one, NUL and the bytes above 0x80 have their top bit set.
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::uint64_t tops = 0;
  const auto add_word = [&](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, sizeof word);
    tops |= word | (word - ones);
  };
  if (text.size() < sizeof tops) {
    for (const unsigned char byte : text) tops |= byte | (byte - 1U);
  } else {
    for (std::size_t at = 0; at + sizeof tops < text.size(); at += sizeof tops) add_word(at);
    add_word(text.size() - sizeof tops);
  }
  return (tops & ones * 0x80) == 0;
}

/// Changes the case of an ASCII letter from the alphabet that starts at `first`.
constexpr char flip_case(char byte, char first) {
  return static_cast<char>(byte >= first && byte <= first + ('z' - 'a') ? byte ^ ('a' - 'A') : byte);
}

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// The bytes in the first character of `text`, which is not empty.
constexpr std::size_t character_size(std::string_view text) {
  std::size_t size = 1;
  if (static_cast<unsigned char>(text[0]) >= 0xc0) {
    while (size < text.size() && is_continuation(text[size])) ++size;
  }
  return size;
}

/// Whether each character has the bytes that its first one announces. Versions of SQLite count others differently.
constexpr bool has_whole_characters(std::string_view text) {
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    size = character_size(text);
    const auto announced = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
    if (announced != (size == 1 ? 0 : size)) return false;
  }
  return true;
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
