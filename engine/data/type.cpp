#include "engine/data/type.h"

#include <array>

namespace reweave::engine {

std::string_view name_of(Type type) {
  static constexpr std::array names{"integer", "real", "text", "mixed"};
  return names.at(static_cast<std::size_t>(type));
}

std::string_view name_of(Collation collation) {
  static constexpr std::array names{"binary", "nocase", "rtrim"};
  return names.at(static_cast<std::size_t>(collation));
}

}  // namespace reweave::engine
