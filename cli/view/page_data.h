#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/view/drawing.h"

// The parts of the JSON that the trace page draws itself from. assets/main.js hands each to the module that reads it.

namespace reweave::cli {

/// The verdict in a sentence, the SQL, the difference from SQLite, the settings and the first rows of each table.
nlohmann::ordered_json summary_data(const props::Trace& trace);

/// The branches and the operators, with each thread's rows, and the waits behind a deadlock.
nlohmann::ordered_json plan_data(const props::Trace& trace, const Drawing& drawing);

/// The timeline, in flat arrays of numbers and one table of phrases, so that a long run makes a small file.
nlohmann::ordered_json timeline_data(const Drawing& drawing);

}  // namespace reweave::cli
