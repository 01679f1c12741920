#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "props/harness/harness.h"

namespace reweave::fuzz {

using Input = std::span<const std::uint8_t>;
using Bytes = std::vector<std::uint8_t>;

/// Gives a harness for the next case, which runs `plan` if there is one.
using HarnessSource = std::function<props::Harness&(std::optional<std::string> plan)>;

/// What one fuzz target does with its inputs. It knows nothing of libFuzzer, so that tests can drive it.
struct Target {
  /// Nothing for an input that is no case, such as SQL that is refused.
  std::optional<props::Report> (*check)(Input input, const HarnessSource& harness);

  /// A variant of `input` that respects its structure, maybe with a part of `other`.
  /// Nothing leaves this turn to the fuzzer's own mutation of bytes.
  std::optional<Bytes> (*mutate)(Input input, Input other, props::Choices& random);
};

/// Tables, a query, settings and plans from a choice stream.
extern const Target plans_target;

/// Exchange graphs that no planner made, each with the SQL that it must equal.
extern const Target graphs_target;

/// SQL text, over a small fixed database.
extern const Target sql_target;

/// Trace files. Any may be refused or may diverge, but none may crash or hang its replay.
extern const Target traces_target;

inline std::string_view as_text(Input input) { return {reinterpret_cast<const char*>(input.data()), input.size()}; }

}  // namespace reweave::fuzz
