#pragma once

#include <string>
#include <string_view>

#include "props/trace/trace.h"

// A trace, drawn. Nothing is run again: these show what the trace says. They throw `BadTrace` if its case cannot be set
// up. `title` is what the reader knows the trace by, such as the name of its file.

namespace reweave::cli {

/// One HTML file that works offline: the verdict, the plan, and a timeline to step through.
std::string to_trace_page(const props::Trace& trace, std::string_view title);

/// The timeline as Chrome trace JSON, which Perfetto opens. A step lasts a microsecond.
std::string to_perfetto(const props::Trace& trace, std::string_view title);

}  // namespace reweave::cli
