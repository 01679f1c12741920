#pragma once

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
std::string_view name_of(Collation collation);

}  // namespace reweave::engine
