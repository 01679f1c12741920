#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

#include "cli/frame/command.h"
#include "props/io/shell.h"
#include "props/trace/trace.h"

// How every command that judges the engine reports what it found.

namespace reweave::cli {

ExitStatus exit_status_of(props::Verdict verdict);

/// The verdict's name, in its colour.
std::string styled(props::Verdict verdict);

/// A failing trace, and the file that holds it.
struct SavedFailure {
  props::Trace trace;
  /// Empty if it could not be written.
  std::string path;
};

/// Writes the trace into `folder`, and says so on stderr. A trace that cannot be written is still a failure.
SavedFailure save_failure(props::Trace trace, const std::string& folder, std::span<const std::string> inputs = {});

/// The failure, and the command that replays it.
void print_saved_failure(const SavedFailure& finding);

/// The `failure` field of --json.
nlohmann::ordered_json json_of(const SavedFailure& finding);

/// The fields `question`, `reason` and `clause`.
nlohmann::ordered_json json_of(const props::Inconclusive& inconclusive);

}  // namespace reweave::cli
