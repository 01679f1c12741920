#pragma once

#include <string>
#include <string_view>

#include "engine/data/type.h"

// The engine holds all text as UTF-8. These give it the bytes and the order that it has in a UTF-16 database.
// An encoding here is `utf16le` or `utf16be`.

namespace reweave::engine {

/// Whatever is not a character becomes U+FFFD.
std::string to_utf16(std::string_view text, Encoding encoding);

/// Negative, zero or positive, as the bytes of `to_utf16` compare.
int compare_as_utf16(std::string_view a, std::string_view b, Encoding encoding);

/// Whether SQLite would get these code units, which are in the machine's byte order, back from their UTF-8.
bool is_convertible(std::string_view units);

/// What is not convertible, for messages.
inline constexpr std::string_view inconvertible_text = "half of a UTF-16 surrogate pair, U+FFFE or U+FFFF";

}  // namespace reweave::engine
