#pragma once

#include <reweave/sync/backend.h>

#include <stdexcept>

namespace reweave::sim {

/// Gives the calling OS thread a back end for a scope.
class BackendScope {
 public:
  explicit BackendScope(sync::detail::Backend& backend) {
    if (sync::detail::backend != nullptr)
      throw std::logic_error("a run cannot start inside a simulated or recorded run");
    sync::detail::backend = &backend;
  }
  BackendScope(const BackendScope&) = delete;
  BackendScope& operator=(const BackendScope&) = delete;
  ~BackendScope() { sync::detail::backend = nullptr; }
};

}  // namespace reweave::sim
