#pragma once

// Threads and their primitives, shaped as in std. They are the operating system's own, except inside a run of
// <reweave/sim.h>. The choice is made at run time, so the code that is tested is the code that ships.

#include <reweave/sync/atomic.h>
#include <reweave/sync/clock.h>
#include <reweave/sync/condition_variable.h>
#include <reweave/sync/coordination.h>
#include <reweave/sync/hints.h>
#include <reweave/sync/mutex.h>
#include <reweave/sync/name.h>
#include <reweave/sync/thread.h>
