#pragma once

// Runs a program written with <reweave/sync.h> under a deterministic scheduler. Start at `explore`.

#include <reweave/sim/explore.h>
#include <reweave/sim/outcome.h>
#include <reweave/sim/record.h>
#include <reweave/sim/replay.h>
#include <reweave/sim/run.h>
#include <reweave/sim/schedule.h>
#include <reweave/sim/strategy.h>
#include <reweave/sim/timed.h>
#include <reweave/sync.h>
