#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace reweave::engine {

/// What a column or expression holds besides NULL. `mixed` tags each value, and is the only type that holds BLOBs.
enum class Type : std::uint8_t { integer, real, text, mixed };

/// How text compares. Other values ignore it.
enum class Collation : std::uint8_t { binary, nocase, rtrim };

/// The conversion that SQLite applies to a column's values, and to what they are compared with.
enum class Affinity : std::uint8_t { none, blob, text, numeric, integer, real };

std::string_view name_of(Type type);

inline constexpr std::array<std::string_view, 3> collation_names{"binary", "nocase", "rtrim"};

constexpr std::string_view name_of(Collation collation) { return collation_names[static_cast<std::size_t>(collation)]; }

}  // namespace reweave::engine
