#pragma once

#include <reweave/engine/error.h>

#include <string_view>

namespace reweave::engine {

[[noreturn]] void throw_internal_error(std::string_view broken_invariant);

/// An assertion that stays on in every build.
inline void ensure(bool holds, std::string_view invariant) {
  if (!holds) [[unlikely]] {
    throw_internal_error(invariant);
  }
}

}  // namespace reweave::engine
