#pragma once

#include "props/harness/subject.h"
#include "props/trace/trace.h"

namespace reweave::props {

/// If `trace`, a run of `planned`, ended in wrong rows, says in its failure where the fault lies.
///
/// It compares SQLite with the serial plan, and with this plan on one thread a branch with ample sizes. If that last is
/// right, it names the first operator whose rows in the failing run differ from its rows there.
void diagnose(Subject& subject, const Planned& planned, Trace& trace);

}  // namespace reweave::props
