#pragma once

#include "props/harness/subject.h"
#include "props/trace/trace.h"

namespace reweave::props {

/// What is to blame for a run of `planned` whose rows differ so.
Blame find_blame(Subject& subject, const Planned& planned, const Mismatch& rows, const std::optional<Fault>& fault);

/// If `trace`, a run of `planned`, ended in wrong rows, says in its failure where the fault lies.
///
/// If the plan is right on one thread a branch with ample sizes, it names the first operator whose rows in the failing
/// run differ from its rows there.
void diagnose(Subject& subject, const Planned& planned, Trace& trace);

}  // namespace reweave::props
