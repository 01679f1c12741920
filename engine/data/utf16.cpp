#include "engine/data/utf16.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "engine/data/utf8.h"

namespace reweave::engine {
namespace {

constexpr std::uint16_t high_surrogate = 0xd800;
constexpr std::uint16_t low_surrogate = 0xdc00;
constexpr std::uint16_t surrogate_payload = 0x3ff;

/// A code unit, as the number whose high byte is the one stored first.
std::uint16_t in_byte_order(std::uint32_t unit, Encoding encoding) {
  const auto narrow = static_cast<std::uint16_t>(unit);
  return encoding == Encoding::utf16le ? std::byteswap(narrow) : narrow;
}

/// Removes the first character of `text`, and returns its stored bytes from the highest down. The low two are zero
/// unless it takes a surrogate pair.
std::uint32_t take_stored_bytes(std::string_view& text, Encoding encoding) {
  char32_t code = take_character(text);
  if (code > 0x10ffff) code = U'\ufffd';
  if (code <= 0xffff) return std::uint32_t{in_byte_order(code, encoding)} << 16;
  code -= 0x10000;
  return std::uint32_t{in_byte_order(high_surrogate | code >> 10, encoding)} << 16 |
         in_byte_order(low_surrogate | (code & surrogate_payload), encoding);
}

}  // namespace

std::string to_utf16(std::string_view text, Encoding encoding) {
  std::string stored;
  while (!text.empty()) {
    const std::uint32_t bytes = take_stored_bytes(text, encoding);
    stored += {static_cast<char>(bytes >> 24), static_cast<char>(bytes >> 16)};
    if ((bytes & 0xffff) != 0) stored += {static_cast<char>(bytes >> 8), static_cast<char>(bytes)};
  }
  return stored;
}

int compare_as_utf16(std::string_view a, std::string_view b, Encoding encoding) {
  // The last byte that both share may belong to a character that they do not.
  auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (shared > 0 && is_continuation(a[--shared])) {
  }
  a.remove_prefix(shared);
  b.remove_prefix(shared);
  while (!a.empty() && !b.empty()) {
    const std::uint32_t left = take_stored_bytes(a, encoding);
    const std::uint32_t right = take_stored_bytes(b, encoding);
    if (left != right) return left < right ? -1 : 1;
  }
  return static_cast<int>(b.empty()) - static_cast<int>(a.empty());
}

bool is_convertible(std::string_view units) {
  bool awaits_low_half = false;
  for (std::uint16_t unit = 0; units.size() >= sizeof unit; units.remove_prefix(sizeof unit)) {
    std::memcpy(&unit, units.data(), sizeof unit);
    if (unit >= 0xfffe || ((unit & ~surrogate_payload) == low_surrogate) != awaits_low_half) return false;
    awaits_low_half = (unit & ~surrogate_payload) == high_surrogate;
  }
  return !awaits_low_half;
}

}  // namespace reweave::engine
