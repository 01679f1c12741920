#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace reweave::engine {

/// What a column or expression holds besides NULL. `mixed` tags each value, and is the only type that holds BLOBs.
enum class Type : std::uint8_t { integer, real, text, mixed };

/// How a database stores text. The engine itself holds all text as UTF-8.
enum class Encoding : std::uint8_t { utf8, utf16le, utf16be };

/// How text compares. Other values ignore it. The last two are the order of BINARY in a UTF-16 database; SQL cannot
/// name them, and they hold the same texts equal as `binary` does.
enum class Collation : std::uint8_t { binary, nocase, rtrim, utf16le, utf16be };

/// The conversion that SQLite applies to a column's values, and to what they are compared with.
enum class Affinity : std::uint8_t { none, blob, text, numeric, integer, real };

std::string_view name_of(Type type);

inline constexpr std::array<std::string_view, 3> encoding_names{"utf8", "utf16le", "utf16be"};
inline constexpr std::array<std::string_view, 5> collation_names{"binary", "nocase", "rtrim", "utf16le", "utf16be"};

constexpr std::string_view name_of(Encoding encoding) { return encoding_names[static_cast<std::size_t>(encoding)]; }
constexpr std::string_view name_of(Collation collation) { return collation_names[static_cast<std::size_t>(collation)]; }

/// What orders text as SQL's `collation` does in a database of `encoding`.
constexpr Collation ordering_of(Collation collation, Encoding encoding) {
  if (collation != Collation::binary || encoding == Encoding::utf8) return collation;
  return encoding == Encoding::utf16le ? Collation::utf16le : Collation::utf16be;
}

/// The encoding whose bytes `collation` compares.
constexpr Encoding encoding_of(Collation collation) {
  if (collation == Collation::utf16le) return Encoding::utf16le;
  return collation == Collation::utf16be ? Encoding::utf16be : Encoding::utf8;
}

}  // namespace reweave::engine
