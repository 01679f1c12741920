#pragma once

// Puts a run's state into words. None of this runs until something fails or captions are asked for.

#include <reweave/sim/outcome.h>

#include <string>
#include <vector>

#include "sim/runtime/world.h"

namespace reweave::sim {

/// Why no thread can run: one line a blocked thread, beginning with a wait-for cycle if there is one.
std::string describe_stall(const World& world);

/// Where each thread that has not ended stands, one a line.
std::string describe_threads(const World& world);

/// Such as "mutex queue", or "mutex 2 (queue.h:12)" for one with no name.
std::string describe_object(const World& world, const char* noun, ObjectId object);

std::vector<Caption> make_captions(const World& world);

}  // namespace reweave::sim
