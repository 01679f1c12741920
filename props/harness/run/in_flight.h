#pragma once

#include "props/harness/subject.h"
#include "props/trace/trace.h"

namespace reweave::props {

/// The run of `planned` that this thread is in the middle of, with its steps so far. It is for a crash handler.
Trace trace_so_far(Subject& subject, const Planned& planned);

}  // namespace reweave::props
