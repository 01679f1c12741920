#include "engine/data/error.h"

#include <array>
#include <utility>

namespace reweave::engine {

std::string_view name_of(ErrorKind kind) {
  static constexpr std::array names{"bad_input", "bad_sql", "unsupported",   "overflow", "query",
                                    "cancelled", "io",      "out_of_memory", "deadlock", "internal"};
  return names.at(std::to_underlying(kind));
}

void throw_internal_error(std::string_view broken_invariant) {
  throw Error(ErrorKind::internal, "internal error: it does not hold that " + std::string(broken_invariant));
}

}  // namespace reweave::engine
