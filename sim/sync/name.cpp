#include <reweave/sync/name.h>

#include <string_view>

namespace reweave::sync {

std::string Name::str() const {
  std::string text;
  std::string_view rest = pattern != nullptr ? pattern : "";
  for (const std::int32_t number : {first, second}) {
    const std::size_t hole = rest.find("{}");
    if (hole == std::string_view::npos) break;
    text.append(rest.substr(0, hole)).append(std::to_string(number));
    rest.remove_prefix(hole + 2);
  }
  return text.append(rest);
}

}  // namespace reweave::sync
