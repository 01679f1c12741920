#include "engine/data/collation.h"

#include <algorithm>

#include "engine/data/utf16.h"

namespace reweave::engine {

std::string collation_key(std::string_view text, Collation collation) {
  if (encoding_of(collation) != Encoding::utf8) return to_utf16(text, encoding_of(collation));
  std::string key(collation == Collation::rtrim ? without_trailing_spaces(text) : text);
  if (collation == Collation::nocase) {
    const auto first_nul = std::find(key.begin(), key.end(), '\0');
    std::transform(key.begin(), first_nul, key.begin(), fold_case);
    std::fill(first_nul, key.end(), '\0');
  }
  return key;
}

bool same_name(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return fold_case(x) == fold_case(y); });
}

std::optional<Collation> collation_named(std::string_view name) {
  for (const Collation collation : {Collation::binary, Collation::nocase, Collation::rtrim}) {
    if (same_name(name, name_of(collation))) return collation;
  }
  return std::nullopt;
}

}  // namespace reweave::engine
