#include "engine/data/type.h"

#include <array>

namespace reweave::engine {

std::string_view name_of(Type type) {
  static constexpr std::array names{"integer", "real", "text", "mixed"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace reweave::engine
