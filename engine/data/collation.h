#pragma once

#include <string>
#include <string_view>

#include <algorithm>
#include <optional>
#include "engine/data/type.h"

namespace reweave::engine {

/// Lower case for ASCII letters only, as everywhere in SQLite.
constexpr unsigned char fold_case(char byte) {
  return static_cast<unsigned char>(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

constexpr std::string_view without_trailing_spaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

constexpr std::string_view without_outer_spaces(std::string_view text) {
  return without_trailing_spaces(text.substr(std::min(text.find_first_not_of(' '), text.size())));
}

/// Bytes whose binary order and equality are those of `text` under `collation`.
std::string collation_key(std::string_view text, Collation collation);

/// Whether two names of tables, columns, functions or keywords are the same.
bool same_name(std::string_view a, std::string_view b);

std::optional<Collation> collation_named(std::string_view name);

}  // namespace reweave::engine
