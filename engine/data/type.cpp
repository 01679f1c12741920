#include "engine/data/type.h"

#include <array>
#include <utility>

namespace reweave::engine {

std::string_view name_of(Type type) {
  static constexpr std::array names{"integer", "real", "text", "mixed"};
  return names.at(std::to_underlying(type));
}

}  // namespace reweave::engine
