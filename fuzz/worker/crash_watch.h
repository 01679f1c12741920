#pragma once

#include "fuzz/worker/worker.h"

namespace reweave::fuzz {

/// Makes sanitizer reports, fatal signals and hangs into findings of `worker`, which runs on the calling thread for as
/// long as the process lives. In a campaign, SIGTERM stops it, and so does the death of the campaign's process.
void watch_for_crashes(Worker& worker);

}  // namespace reweave::fuzz
