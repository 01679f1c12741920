#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "engine/data/type.h"

// The engine holds all text as UTF-8. These give it the bytes and the order that it has in a UTF-16 database.
// Each takes `utf16le` or `utf16be`.

namespace reweave::engine {

inline constexpr Encoding native_utf16 =
    std::endian::native == std::endian::little ? Encoding::utf16le : Encoding::utf16be;

/// Whatever is not a character becomes U+FFFD.
std::string to_utf16(std::string_view text, Encoding encoding);

/// Negative, zero or positive, as the bytes of `to_utf16` compare.
int compare_as_utf16(std::string_view a, std::string_view b, Encoding encoding);

/// Throws `unsupported` unless SQLite would get the same bytes back from their UTF-8. That rules out half of a
/// surrogate pair, U+FFFE and U+FFFF. `owner` names the text in the message.
void require_convertible(std::string_view utf16, Encoding encoding, std::string_view owner);

}  // namespace reweave::engine
