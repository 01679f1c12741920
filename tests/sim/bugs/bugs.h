#pragma once

#include <reweave/sim/outcome.h>

#include <cstdint>
#include <span>

namespace reweave::sim::test {

enum class Twin : std::uint8_t { buggy, fixed };

/// A small program with one concurrency bug, and its twin without it.
struct Bug {
  const char* name;
  FailureKind kind;
  void (*program)(Twin);
};

std::span<const Bug> bugs();

}  // namespace reweave::sim::test
